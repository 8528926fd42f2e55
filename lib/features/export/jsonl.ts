import type { SessionEvent } from '../../model/timeline.ts';
import { printableJson } from '../../support/json.ts';

/** One whole event on each line, with nothing lost. */
export function sessionJsonl(events: readonly SessionEvent[]): string {
  return events.map(printableJson).join('\n');
}
