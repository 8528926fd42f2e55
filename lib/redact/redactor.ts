import type { AgentTraceEvent, Guard, RedactedEvent } from '../model/event.ts';
import { markerFor } from '../model/marker.ts';
import { isObject } from '../support/json.ts';
import { withinLimit } from './content.ts';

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

const RULES: readonly (readonly [string, RegExp])[] = [
  ['github-token', /\bgh[pousr]_\w{30,}/g],
  ['aws-access-key', /\bA[KS]IA[A-Z0-9]{16}\b/g],
  ['api-key', /\bsk-[\w-]{32,}/g],
  ['url-password', /(?<=:\/\/[\w.-]{0,64}:)[^\s@/[]+(?=@)/g],
];

export function createRedactor(): Redactor {
  const text = (input: string): string => RULES.reduce((out, [id, rule]) => out.replace(rule, markerFor(id)), input);
  const walk = (value: unknown): unknown => {
    if (typeof value === 'string') return withinLimit(text(value));
    if (Array.isArray(value)) return value.map(walk);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [text(key), walk(child)]));
  };
  return {
    text,
    event: (event) => walk(event) as RedactedEvent,
    guardFor: (path) => (/(?:^|[\\/])\.env$/.test(path) ? 'credential-file' : undefined),
  };
}
