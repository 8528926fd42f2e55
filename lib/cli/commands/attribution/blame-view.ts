import type { LineReport } from '../../../features/attribution/report.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { groupBy } from '../../../support/collections.ts';
import { plural } from '../../../text/wording.ts';
import { oneLine, printable } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';
import { renderTable } from '../../text/table.ts';
import { truncate, widthOf } from '../../text/width.ts';

const AUTHOR_WIDTH = 16;

/** Each line with its commit and either its session and turn or git's author; then each turn's model and prompt. */
export function renderBlame(lines: readonly LineReport[], all: Sessions, screen: Screen): string {
  const written = lines.filter(({ session_id }) => session_id !== null);
  const idLength = all.idLength(written.map(({ session_id }) => session_id ?? ''));
  const turnOf = ({ session_id, turn }: LineReport): string => `${session_id?.slice(0, idLength)} #${turn}`;
  const nameOf = (line: LineReport): string => (line.session_id === null ? line.author : turnOf(line));
  const labels = labelsOf(lines, nameOf, screen);
  const numberWidth = String(lines.at(-1)?.line).length;
  const body = lines.map((line) =>
    [
      screen.paint('dim', line.commit.slice(0, 8)),
      labels.get(nameOf(line)),
      String(line.line).padStart(numberWidth),
      printable(line.text),
    ].join('  '),
  );
  if (written.length === 0) return body.join('\n');

  const turns = [...groupBy(written, (line) => `${turnOf(line)} ${line.model}`).values()].flatMap((own) =>
    own.slice(0, 1).map((first) => ({ ...first, count: own.length })),
  );
  const legend = renderTable(
    turns,
    [
      { heading: 'TURN', cell: turnOf, style: 'yellow' },
      { heading: 'LINES', cell: ({ count }) => String(count), align: 'right', rank: 1 },
      { heading: 'AGENT', cell: ({ agent }) => agent ?? '', rank: 2 },
      { heading: 'MODEL', cell: ({ model }) => model ?? '', rank: 3 },
      { heading: 'PROMPT', cell: ({ prompt }) => prompt ?? '', elastic: true },
    ],
    screen,
  );
  return [...body, '', legend, '', `Agents wrote ${written.length} of ${plural(lines.length, 'line')}.`].join('\n');
}

/** Each name as it is printed, padded to one width. */
function labelsOf(
  lines: readonly LineReport[],
  nameOf: (line: LineReport) => string,
  { paint }: Screen,
): Map<string, string> {
  const labels = Array.from(
    new Map(lines.map((line) => [nameOf(line), line.session_id !== null])),
    ([name, isTurn]) => {
      const text = truncate(oneLine(name), isTurn ? Infinity : AUTHOR_WIDTH);
      return { name, painted: paint(isTurn ? 'yellow' : 'dim', text), width: widthOf(text) };
    },
  );
  const widest = labels.reduce((most, { width }) => Math.max(most, width), 0);
  return new Map(labels.map(({ name, painted, width }) => [name, painted + ' '.repeat(widest - width)]));
}
