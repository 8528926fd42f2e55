import type { AgentTraceEvent, Guard, RedactedEvent } from '../model/event.ts';
import { isObject } from '../support/json.ts';
import { type GuardFor, pathGuard } from './guards/paths.ts';
import { guardOfCommand, mayNameSecret } from './guards/shell.ts';
import { redactIdentity } from './identity.ts';
import { valueRedactor } from './structure.ts';
import { textRedactor, type TextRules } from './text.ts';

export interface Redactor {
  text(text: string): string;
  /**
   * Every string of the event, at any depth, unknown fields and object keys too.
   * `paths` are the files that the tool call named, as the agent wrote them.
   */
  event(event: AgentTraceEvent, paths?: readonly string[]): RedactedEvent;
  /** Whether a file is a credential file or a never-recorded path. */
  guardFor(path: string): Guard | undefined;
}

export interface RedactorOptions extends Partial<TextRules> {
  /** The folder that the patterns of `neverRecord` start from. */
  readonly workTree?: string;
}

/** Fields that join records to each other. They lose only what is a secret beyond doubt. */
const IDENTITY = new Set(
  'id session_id agent at kind source replaces turn_id subagent started_at ended_at origin head guard from_prompt after_prompt'.split(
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

export function createRedactor(options: RedactorOptions = {}): Redactor {
  const { patterns = [], allow = [], neverRecord = [], known = [], workTree } = options;
  const guardFor = pathGuard(neverRecord, workTree);
  const redactText = textRedactor({ patterns, allow, neverRecord, known }, guardFor);
  const redactValue = valueRedactor(redactText, allow);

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

  return {
    text: (text) => redactText(text),
    event(event, paths = []) {
      const guard = guardOfCall(event, paths, guardFor, neverRecord.length > 0);
      const redacted = redactFields(event, 0, guard);
      if (guard) redacted.guard = guard;
      return redacted as unknown as RedactedEvent;
    },
    guardFor,
  };
}

/** The strictest guard that the event has, or that its paths or its shell command call for. */
function guardOfCall(
  { guard, tool }: AgentTraceEvent,
  paths: readonly string[],
  guardFor: GuardFor,
  anyFile: boolean,
): Guard | undefined {
  if (paths.length === 0 && tool?.input === undefined) return guard;
  const command = commandOf(tool?.input);
  const guards = [
    guard,
    ...paths.map(guardFor),
    command && (anyFile || mayNameSecret(command)) ? guardOfCommand(command, guardFor) : undefined,
  ];
  return guards.includes('never-record') ? 'never-record' : guards.find(Boolean);
}

function commandOf(input: unknown): string | undefined {
  const command = isObject(input) ? (input.command ?? input.cmd) : undefined;
  if (Array.isArray(command)) {
    const words = command.filter((word) => typeof word === 'string');
    return words.some((word) => word === '-c' || word === '-lc') ? words.at(-1) : words.join(' ');
  }
  // A patch names its files in headers, line by line.
  return typeof command === 'string' && !command.startsWith('*** Begin Patch') ? command : undefined;
}
