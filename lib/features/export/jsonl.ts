import type { SessionEvent } from '../../model/timeline.ts';
import { printableJson } from '../../support/json.ts';
import { LongText } from '../../support/long-text.ts';

/** One whole event on each line, with nothing lost. */
export function sessionJsonl(events: readonly SessionEvent[]): LongText {
  return LongText.of(events, printableJson, '\n');
}
