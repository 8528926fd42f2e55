import type { AgentTraceEvent, Guard, RedactedEvent } from '../model/event.ts';
import { isObject } from '../support/json.ts';
import { normalise } from '../text/paths.ts';
import { type GuardFor, pathGuard } from './guards/paths.ts';
import { guardOfCommand, mayNameSecret } from './guards/shell.ts';
import { redactIdentity } from './identity.ts';
import { certainSecrets, type KnownSecret } from './known-secrets.ts';
import { holdsAny, spellingsToRemove } from './repeats.ts';
import { valueRedactor } from './structure.ts';
import { textRedactor, type TextRules } from './text.ts';

export interface Redactor {
  /** `found` collects the secrets that were taken out, as for an event. */
  text(text: string, found?: Set<string>): string;
  /**
   * Every string of the event, at any depth, unknown fields and object keys too. A secret that is found in one place
   * goes from the whole event. `paths` are the files that the tool call named, as the agent wrote them.
   */
  event(event: AgentTraceEvent, paths?: readonly string[], context?: EventContext): RedactedEvent;
  /** Whether a file is a credential file or a never-recorded path. */
  guardFor(path: string): Guard | undefined;
  readonly neverRecord: readonly string[];
  /** The patterns of files that a seal keeps although they are outside the repository or ignored. */
  readonly alwaysRecord: readonly string[];
  /** Equal for two redactors that take the same out of a stored record, but for their `known` secrets. */
  readonly rulesId: string | undefined;
  readonly known: readonly KnownSecret[];
  /** The same rules, which also remove these values from all but the fields that join records. */
  knowing(values: readonly string[]): Redactor;
}

export interface EventContext {
  /** The shell command that the tool call ran, as the agent's adapter reads it. */
  readonly command?: string;
  /** Where the call ran. */
  readonly cwd?: string;
  /** Collects the secrets that were taken out, and that are to be removed wherever they are repeated. */
  readonly found?: Set<string>;
}

export interface RedactorOptions extends Partial<TextRules> {
  /** The folder that the patterns of `neverRecord` start from. */
  readonly workTree?: string;
  readonly alwaysRecord?: readonly string[];
  /** What `~` stands for in a path. */
  readonly home?: string;
  readonly rulesId?: string;
}

/** Fields that join records to each other. They lose only what is a secret beyond doubt. */
const IDENTITY = new Set(
  'id session_id agent at kind source replaces turn_id subagent started_at ended_at origin head guard withheld from_prompt after_prompt'.split(
    ' ',
  ),
);

/** The names in the event model, which need no scan. */
const FIELDS = new Set([
  ...IDENTITY,
  ...'v cache_write_1h provisional reader seq model text final reason tool files tokens git name input output failed exit_code branch author'.split(
    ' ',
  ),
]);

const STRICTEST_FIRST: readonly Guard[] = ['never-record', 'credential-file', 'credential-lines'];

export function createRedactor(options: RedactorOptions = {}, repeated: readonly string[] = []): Redactor {
  const { patterns = [], allow = [], neverRecord = [], known = [], workTree, home = '/~' } = options;
  const guardOfPath = pathGuard(neverRecord, workTree);
  const guardFor: GuardFor = (path) => guardOfPath(path.startsWith('~/') ? home + path.slice(1) : path);
  /** The secrets of the text or event that is being redacted. */
  let found: Set<string> | undefined;
  const onSecret = (value: string): void => {
    for (const spelling of spellingsToRemove(value)) found?.add(spelling);
  };
  const rules = { patterns, allow, neverRecord, known: [...known, ...certainSecrets(repeated)] };
  const redactText = textRedactor(rules, guardFor, onSecret);
  const redactValue = valueRedactor(redactText, allow, onSecret);
  const knowing = (values: readonly string[]): Redactor => createRedactor(options, [...repeated, ...values]);

  const redactFields = (fields: object, depth: number, guard: Guard | undefined): Record<string, unknown> => {
    const redacted: Record<string, unknown> = { ...fields };
    for (const name of Object.keys(redacted)) {
      const value = redacted[name];
      if (!FIELDS.has(name)) {
        delete redacted[name];
        Object.assign(redacted, redactValue({ [name]: value }, { name: '', depth: 0 }));
      } else if (typeof value === 'string' && IDENTITY.has(name)) redacted[name] = redactIdentity(value, known);
      else if (depth === 0 && (name === 'tool' || name === 'git') && isObject(value))
        redacted[name] = redactFields(value, 1, guard);
      else if (typeof value === 'string' || typeof value === 'object') {
        redacted[name] = redactValue(value, {
          name: '',
          guard: name === 'input' || name === 'output' ? guard : undefined,
          depth: 0,
        });
      }
    }
    return redacted;
  };

  /** The strictest guard that the event has, or that its paths, its folder or its shell command call for. */
  const guardOf = (
    { guard, tool }: AgentTraceEvent,
    paths: readonly string[],
    context: EventContext,
  ): Guard | undefined => {
    if (paths.length === 0 && tool?.input === undefined) return guard;
    const { command = commandOf(tool?.input), cwd } = context;
    const isListing = neverRecord.length > 0;
    const place = { cwd: cwd ?? workTree ?? '/', home };
    const guards = [
      guard,
      ...paths.map((path) => guardFor(cwd && !/^[~/]/.test(path) ? normalise(path, cwd) : path)),
      isListing && cwd && guardFor(cwd) === 'never-record' ? 'never-record' : undefined,
      command && (isListing || mayNameSecret(command)) ? guardOfCommand(command, place, guardFor) : undefined,
    ];
    return STRICTEST_FIRST.find((one) => guards.includes(one)) ?? guard;
  };

  return {
    text(text, secrets) {
      found = secrets;
      const redacted = redactText(text);
      found = undefined;
      return redacted;
    },
    event(event, paths = [], context = {}) {
      const guard = guardOf(event, paths, context);
      const secrets = (found = new Set());
      const redacted = redactFields(event, 0, guard) as unknown as RedactedEvent;
      found = undefined;
      if (guard) Object.assign(redacted, { guard });
      if (secrets.size === 0) return redacted;
      for (const value of secrets) context.found?.add(value);
      const fresh = [...secrets].filter((value) => !repeated.includes(value));
      return holdsAny(redacted, fresh) ? knowing(fresh).event(redacted, [], context) : redacted;
    },
    guardFor,
    neverRecord,
    alwaysRecord: options.alwaysRecord ?? [],
    rulesId: options.rulesId,
    known: rules.known,
    knowing,
  };
}

/** The command of a tool that no adapter knows, such as an MCP server's shell. */
export function commandOf(input: unknown): string | undefined {
  const command = isObject(input) ? (input.command ?? input.cmd) : undefined;
  if (Array.isArray(command)) {
    const words = command.filter((word) => typeof word === 'string');
    return words.some((word) => word === '-c' || word === '-lc') ? words.at(-1) : words.join(' ');
  }
  // A patch names its files in headers, line by line.
  return typeof command === 'string' && !command.startsWith('*** Begin Patch') ? command : undefined;
}
