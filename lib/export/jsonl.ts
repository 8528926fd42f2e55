import type { SessionEvent } from '../model/timeline.ts';

/** What a terminal would obey, and JSON does not escape by itself. */
const UNESCAPED_CONTROL = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** One whole event on each line, with nothing lost. */
export function sessionJsonl(events: readonly SessionEvent[]): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return events.map((event) => JSON.stringify(event).replaceAll(UNESCAPED_CONTROL, escape)).join('\n');
}
