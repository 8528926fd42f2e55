import { stripVTControlCharacters } from 'node:util';
import type { LineReport } from '../../../features/attribution/report.ts';
import { shareOfAgents } from '../../../features/attribution/share.ts';
import { quotesOf } from '../../../reasons/reason.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { groupBy } from '../../../support/collections.ts';
import { plural } from '../../../text/wording.ts';
import { oneLine, printable } from '../../../text/printable.ts';
import { quoteLines } from '../../text/labelled.ts';
import type { Screen } from '../../text/screen.ts';
import { truncate, widthOf } from '../../text/width.ts';

const AUTHOR_WIDTH = 12;

/** A narrower terminal has no room for the commits. */
const WIDTH_FOR_COMMITS = 100;

/** How much of each quotation the list of turns shows. `why` shows more. */
const QUOTED_WIDTH = 130;

/** Each line with its commit and either its session and turn or git's author; then each turn's model and reason. */
export function renderBlame(lines: readonly LineReport[], all: Sessions, screen: Screen): string {
  const written = lines.filter(({ session_id }) => session_id !== null);
  const idLength = all.idLength(written.map(({ session_id }) => session_id ?? ''));
  const turnOf = ({ session_id, turn }: LineReport): string => `${session_id?.slice(0, idLength)} #${turn}`;
  const nameOf = (line: LineReport): string => (line.session_id === null ? line.author : turnOf(line));
  const labels = labelsOf(lines, nameOf, screen);
  const numberWidth = String(lines.at(-1)?.line).length;
  const body = lines.map((line) => {
    const commit = screen.width < WIDTH_FOR_COMMITS ? [] : [screen.paint('dim', line.commit.slice(0, 8))];
    const lead = `${[...commit, labels.get(nameOf(line)), String(line.line).padStart(numberWidth)].join('  ')}  `;
    if (!screen.isTerminal) return lead + printable(line.text);
    const room = screen.width - widthOf(stripVTControlCharacters(lead));
    return lead + truncate(printable(line.text).replaceAll('\t', '  '), room);
  });
  const turns = [...groupBy(written, turnOf)].flatMap(([name, own]) => ['', ...turnBlock(name, own, screen)]);
  return [
    ...body,
    ...turns,
    ...(lines.length > 0 ? ['', `${shareOfAgents(written.length, lines.length, 'line')}.`] : []),
  ].join('\n');
}

function turnBlock(name: string, lines: readonly LineReport[], screen: Screen): string[] {
  return lines.slice(0, 1).flatMap((line) => {
    const who = oneLine([line.agent, ...new Set(lines.map(({ model }) => model))].filter(Boolean).join(', '));
    const facts = truncate(`${who}: ${plural(lines.length, 'line')}`, screen.width - name.length - 2);
    const quotes = quotesOf({ ...line, turn: line.turn ?? 0 });
    return [
      `${screen.paint('yellow', name)}  ${facts}`,
      ...quotes.flatMap(([label, text]) => quoteLines(label, truncate(oneLine(text), QUOTED_WIDTH), screen)),
    ];
  });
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
