import { Option } from 'clipanion';
import { agentNamed, agents } from '../agents/registry.ts';
import { usageError } from '../model/errors.ts';
import { parseMoment } from './moment.ts';

/** What help and completion say of a flag's value. clipanion has no place for it, so it rides on the declaration. */
export interface FlagValue {
  readonly placeholder: string;
  readonly choices?: readonly string[];
  readonly isList?: boolean;
}

export const AGENT_NAMES = agents.map(({ name }) => name);

/** A flag with one value, declared as help shows it: `-o,--output FILE`. */
export function valueOption(flag: string, description: string, choices?: readonly string[]): string | undefined {
  return declared(flag, { choices }, (names) => Option.String(names, { description }));
}

/** A flag that may be repeated. */
export function listOption(flag: string, description: string, choices?: readonly string[]): string[] {
  return declared(flag, { choices, isList: true }, (names) =>
    Option.Array(names, [], { description: `${description}; may be repeated` }),
  );
}

export function agentOption(description = "Only this agent's sessions"): string | undefined {
  return valueOption('--agent NAME', description, AGENT_NAMES);
}

function declared<Value>(flag: string, traits: Partial<FlagValue>, declare: (names: string) => Value): Value {
  const [names = '', placeholder = ''] = flag.split(' ');
  const value: FlagValue = { placeholder, ...traits };
  return Object.assign(declare(names) as Value & object, { value });
}

export function agentFlag(name: string | undefined): string | undefined {
  return name === undefined ? undefined : agentNamed(name).name;
}

export function sinceFlag(text: string | undefined): string | undefined {
  return text === undefined ? undefined : parseMoment(text, '--since');
}

/** `--limit N` or `--all`; undefined for no limit. */
export function limitFlag(limit: string | undefined, all: boolean, usual: number): number | undefined {
  if (limit === undefined) return all ? undefined : usual;
  if (all) throw usageError('--limit and --all contradict each other', 'Give one of them.');
  if (!/^[1-9]\d*$/.test(limit)) throw usageError(`--limit cannot read "${limit}"`, 'Give a whole number above 0.');
  return Number(limit);
}

export function choiceFlag<Choice extends string>(flag: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (choice === undefined) throw usageError(`${flag} cannot be "${value}"`, `Use one of: ${choices.join(', ')}.`);
  return choice;
}
