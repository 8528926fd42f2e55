import type { LineReport } from '../../../attribution/report.ts';
import { groupBy } from '../../../support/collections.ts';
import { uniqueLength } from '../../../support/prefix.ts';
import { plural } from '../../../support/wording.ts';
import { oneLine, printable } from '../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';
import { renderTable } from '../../text/table.ts';
import { truncate, widthOf } from '../../text/width.ts';

const AUTHOR_WIDTH = 16;

/** Each line with its commit and either its session and turn or git's author; then each turn's model and prompt. */
export function renderBlame(lines: readonly LineReport[], ids: readonly string[], screen: Screen): string {
  const written = lines.filter(({ session_id }) => session_id !== null);
  const idLength = uniqueLength([...new Set(written.map(({ session_id }) => session_id ?? ''))], ids);
  const turnOf = ({ session_id, turn }: LineReport): string => `${session_id?.slice(0, idLength)} #${turn}`;
  const names = lines.map((line) =>
    line.session_id === null ? truncate(oneLine(line.author), AUTHOR_WIDTH) : oneLine(turnOf(line)),
  );
  const nameWidth = names.reduce((most, name) => Math.max(most, widthOf(name)), 0);
  const numberWidth = String(lines.at(-1)?.line).length;
  const body = lines.map(({ commit, session_id, line, text }, index) => {
    const name = names[index] ?? '';
    const who = screen.paint(session_id === null ? 'dim' : 'yellow', name) + ' '.repeat(nameWidth - widthOf(name));
    return `${screen.paint('dim', commit.slice(0, 8))}  ${who}  ${String(line).padStart(numberWidth)}  ${printable(text)}`;
  });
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
