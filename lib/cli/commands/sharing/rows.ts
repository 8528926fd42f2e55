import type { SessionKey } from '../../../model/event.ts';
import { oneLine } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';
import { truncate } from '../../text/width.ts';
import { prose } from '../../text/wrap.ts';

const MAX_ROWS = 20;

interface Row extends SessionKey {
  readonly title?: string;
}

/** One indented line for each session. On a terminal, a long list is cut. */
export function rowsOf<Session extends Row>(
  sessions: readonly Session[],
  labelOf: (session: Session) => string,
  screen: Pick<Screen, 'isTerminal' | 'width'>,
): string[] {
  const shown = screen.isTerminal ? sessions.slice(0, MAX_ROWS) : sessions;
  const width = shown.reduce((most, session) => Math.max(most, labelOf(session).length), 0);
  const rows = shown.map((session) => {
    const cells = [labelOf(session).padEnd(width), oneLine(session.id), oneLine(session.title ?? '')];
    return truncate(`  ${cells.filter(Boolean).join('  ')}`, screen.width);
  });
  return shown.length < sessions.length ? [...rows, `  and ${sessions.length - shown.length} more`] : rows;
}

/** Sentences are wrapped to the screen, and the rows between them cut. */
export function fitted(lines: readonly string[], { width }: Pick<Screen, 'width'>): string {
  return lines.map((line) => (line.startsWith(' ') ? truncate(line, width) : prose(line, width))).join('\n');
}
