import { Option } from 'clipanion';
import * as t from 'typanion';
import { agentNamed, agents } from '../agents/registry.ts';
import { usageError, type LibraError } from '../model/errors.ts';
import { parseMoment } from './moment.ts';

/** What help and completion say of a flag's value. clipanion has no field for it, so it is added to the declaration. */
export interface FlagValue {
  readonly placeholder: string;
  readonly choices?: readonly string[];
  readonly isList?: boolean;
}

type Validator<Value> = t.StrictValidator<unknown, Value>;

export const AGENT_NAMES = agents.map(({ name }) => name);

/** The `schema` of a command that has both `--limit` and `--all`. */
export const LIMIT_OR_ALL = [eitherFlag('limit', 'all')];

/** A rule of a command's `schema`, for two flags that cannot go together. */
export function eitherFlag(one: string, other: string): t.LooseTest<Record<string, unknown>> {
  return orThrow(t.hasMutuallyExclusiveKeys([one, other], { missingIf: 'falsy' }), () =>
    usageError(`--${one} and --${other} contradict each other`, 'Give one of them.'),
  );
}

/** A flag with any text as its value, declared as help shows it: `-o,--output FILE`. */
export function valueOption(flag: string, description: string): string | undefined {
  return validatedOption(flag, description, t.isString());
}

/** A flag that may be repeated. Its `choices` are for help and completion, and are not enforced. */
export function listOption(flag: string, description: string, choices?: readonly string[]): string[] {
  const { names, placeholder } = partsOf(flag);
  const option = Option.Array(names, [], { description: `${description}; may be repeated` });
  return withValue(option, { placeholder, choices, isList: true });
}

export function choiceOption<Choice extends string>(
  flag: string,
  description: string,
  choices: readonly Choice[],
): Choice | undefined {
  const validator = orThrow(t.isEnum(choices), (text) =>
    usageError(`${partsOf(flag).name} cannot be "${String(text)}"`, `Use one of: ${choices.join(', ')}.`),
  );
  return validatedOption(flag, description, validator, choices);
}

export function limitOption(description: string): number | undefined {
  return countOption('--limit N', description, 1);
}

export function countOption(flag: string, description: string, least: number): number | undefined {
  const validator = orThrow(t.cascade(t.isNumber(), t.isInteger(), t.isAtLeast(least)), (text) =>
    usageError(`${partsOf(flag).name} cannot read "${String(text)}"`, `Give a whole number above ${least - 1}.`),
  );
  return validatedOption(flag, description, validator);
}

/** A flag that takes an age or a date, and gives the moment in RFC 3339. */
export function momentOption(flag: string, description: string, parse = parseMoment): string | undefined {
  const validator = converting((text) => parse(text, partsOf(flag).name));
  return validatedOption(flag, description, validator);
}

/** `--agent`, which takes an agent's name or its provider's, and gives the agent's. */
export function agentOption(description = "Only this agent's sessions", shown = AGENT_NAMES): string | undefined {
  const validator = converting((text) => agentNamed(text).name);
  return validatedOption('--agent NAME', description, validator, shown);
}

export function allRepositoriesOption(): boolean {
  return Option.Boolean('--all-repos', false, { description: 'Read every repository that libra has been used in' });
}

export function authorOption(): string | undefined {
  return valueOption('--author NAME', "Only this person's sessions, by a part of their name or address");
}

function validatedOption<Value extends string | number>(
  flag: string,
  description: string,
  validator: Validator<Value>,
  choices?: readonly string[],
): Value | undefined {
  const { names, placeholder } = partsOf(flag);
  const option = Option.String(names, { description, validator }) as Value;
  return withValue(option, { placeholder, choices });
}

/** clipanion types a declaration as the value that will replace it, but it is an object. */
function withValue<Declaration extends {}>(option: Declaration, value: FlagValue): Declaration {
  return Object.assign(option, { value });
}

function partsOf(flag: string): { names: string; name: string; placeholder: string } {
  const [names = '', placeholder = ''] = flag.split(' ');
  return { names, name: names.slice(names.indexOf('--')), placeholder };
}

/** A refusal is thrown, because the errors that typanion collects have no room for a hint. */
function orThrow<Input, Value extends Input>(
  validator: t.StrictValidator<Input, Value> | t.LooseValidator<Input, Value>,
  refusal: (input: Input) => LibraError,
): t.StrictValidator<Input, Value> {
  return t.makeValidator<Input, Value>({
    test(input, state): input is Value {
      if (validator(input, state)) return true;
      throw refusal(input);
    },
  });
}

/** A validator that replaces the text with what `convert` makes of it. `convert` throws on text that it cannot read. */
function converting(convert: (text: string) => string): Validator<string> {
  return t.makeValidator<unknown, string>({
    test(text, state): text is string {
      const value = convert(String(text));
      if (state?.coercion) state.coercions?.push([state.p ?? '.', state.coercion.bind(null, value)]);
      return true;
    },
  });
}
