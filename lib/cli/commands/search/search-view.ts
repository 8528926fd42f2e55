import type { Match, MatchedSession, SearchResult } from '../../../features/search/result.ts';
import type { SearchMode } from '../../../features/search/search.ts';
import type { SessionScope } from '../../../sessions/scope.ts';
import { groupBy } from '../../../support/collections.ts';
import { oneLine, printable } from '../../../text/printable.ts';
import { noSessions } from '../../text/nothing.ts';
import { libraIn, repositoryNamer } from '../../text/repository.ts';
import type { Screen } from '../../text/screen.ts';
import { when } from '../../text/time.ts';
import { truncate, widthOf } from '../../text/width.ts';
import { wrap } from '../../text/wrap.ts';

const LABEL_WIDTH = 12;

/** On a terminal, matches stand under their session. Through a pipe each is a line that names it. */
export function renderMatches(
  { matches, sessions }: SearchResult,
  all: SessionScope,
  mode: SearchMode,
  screen: Screen,
): string {
  if (matches.length === 0) return all.isEmpty ? noSessions(all) : 'No matches.';
  const idLength = all.idLength(sessions.map(({ id }) => id));
  const groups = groupBy(matches, ({ agent, session_id }) => `${agent}/${session_id}`);
  const repositoryOf = repositoryNamer(sessions, screen);
  const blocks = sessions.map((session) => {
    const shown = groups.get(`${session.agent}/${session.id}`) ?? [];
    const where = all.isSeveral ? [repositoryOf(session)] : [];
    if (!screen.isTerminal)
      return shown.map((match) => plainLine(match, mode === 'ranked' ? [session.title, ...where] : where));
    const top = heading(session, where, idLength, screen);
    if (mode === 'ranked') return [top, ...shown.flatMap((match) => passage(match, screen))];
    const rest =
      session.total > shown.length ? [screen.paint('dim', `  and ${session.total - shown.length} more`)] : [];
    return [top, ...shown.map((match) => matchLine(match, screen)), ...rest];
  });
  return blocks.map((lines) => lines.join('\n')).join(screen.isTerminal ? '\n\n' : '\n');
}

export function whatNext({ matches: [first], truncated }: SearchResult, all: SessionScope, mode: SearchMode): string[] {
  if (!first) return [];
  const id = first.session_id.slice(0, all.idLength([first.session_id]));
  const turn = first.turn > 0 ? ` --turn ${first.turn}` : '';
  return [
    ...(truncated && mode !== 'ranked'
      ? ['There are more: --all shows them, and --session ID those of one session.']
      : []),
    `Read one with \`${libraIn(first)} session show ${id}${turn}\`.`,
  ];
}

function labelOf({ kind, field, tool }: Match): string {
  if (field === 'text') return oneLine(kind);
  return field === 'output' ? 'output' : oneLine(tool ?? 'command');
}

function plainLine(match: Match, more: readonly string[]): string {
  return [
    oneLine(match.session_id),
    `turn ${match.turn}`,
    labelOf(match),
    printable(match.snippet),
    ...more.map(oneLine),
  ].join('\t');
}

function heading(
  { id, agent, title, last_event_at }: MatchedSession,
  where: readonly string[],
  idLength: number,
  screen: Screen,
): string {
  const name = oneLine(id.slice(0, idLength));
  const facts = [...where, agent, when(last_event_at, screen)].join('  ');
  const room = screen.width - widthOf(name) - widthOf(facts) - 4;
  const words = room > 1 ? screen.paint('bold', truncate(oneLine(title), room)) : '';
  return `${screen.paint('yellow', name)}  ${screen.paint('dim', facts)}  ${words}`;
}

function passage(match: Match, { width, paint }: Screen): string[] {
  const label = `turn ${match.turn}, ${truncate(labelOf(match), LABEL_WIDTH)}:`;
  const found = oneLine(match.snippet.slice(...match.highlight));
  return wrap(`${label} ${match.snippet}`, width - 2).map((line, index) => {
    const text = (index === 0 ? line.slice(label.length) : line).replace(found, () => paint('bold', found));
    return `  ${index === 0 ? paint('cyan', label) : ''}${text}`;
  });
}

function matchLine(match: Match, { width, paint }: Screen): string {
  const turn = `turn ${match.turn}`.padEnd(8);
  const label = truncate(labelOf(match), LABEL_WIDTH - 2).padEnd(LABEL_WIDTH - 1);
  const room = Math.max(20, width - turn.length - LABEL_WIDTH - 2);
  const [start, end] = match.highlight;
  const found = truncate(printable(match.snippet.slice(start, end)), room - 2);
  const trail = printable(match.snippet.slice(end));
  const spare = room - widthOf(found);
  const before = lastColumns(printable(match.snippet.slice(0, start)), Math.max(spare / 3, spare - widthOf(trail)));
  const after = truncate(trail, spare - widthOf(before));
  return `  ${paint('dim', turn)} ${paint('cyan', label)}${before}${paint('bold', paint('red', found))}${after}`;
}

/** The end of a text that fits `width`, after an ellipsis. */
function lastColumns(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const characters = Array.from(text);
  const first = characters.findIndex((_, index) => widthOf(characters.slice(index).join('')) <= width - 1);
  return `…${first < 0 ? '' : characters.slice(first).join('')}`;
}
