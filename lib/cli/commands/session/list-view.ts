import type { Marked } from '../../../features/sharing/private.ts';
import type { Summary } from '../../../model/summary.ts';
import type { ListedSession, SessionList } from '../../../sessions/list.ts';
import type { SessionScope } from '../../../sessions/scope.ts';
import { authorName } from '../../../text/wording.ts';
import { tokensText } from '../../../usage/wording.ts';
import { noSessions } from '../../text/nothing.ts';
import { repositoryNamer } from '../../text/repository.ts';
import type { Screen } from '../../text/screen.ts';
import { renderTable, type Column } from '../../text/table.ts';
import { when } from '../../text/time.ts';
import { truncate } from '../../text/width.ts';

/** A terminal this wide has room to say whose work it is. */
const WIDE = 120;
const WIDE_COLUMNS: readonly Column<Summary>[] = [
  { heading: 'AUTHOR', cell: ({ author }) => truncate(authorName(author ?? ''), 16) },
  { heading: 'BRANCH', cell: ({ branches }) => truncate(branches.at(-1) ?? '', 24) },
];

export function renderSessionList(
  { sessions }: { readonly sessions: readonly Marked<ListedSession>[] },
  all: SessionScope,
  screen: Screen,
): string {
  if (sessions.length === 0) return all.isEmpty ? noSessions(all) : 'No sessions match.';
  const idLength = screen.isTerminal ? all.idLength(sessions.map(({ id }) => id)) : undefined;
  return renderTable<Marked<ListedSession>>(
    sessions,
    [
      { heading: 'ID', cell: ({ id }) => id.slice(0, idLength), style: 'yellow' },
      ...(all.isSeveral ? [{ heading: 'REPOSITORY', cell: repositoryNamer(sessions, screen) }] : []),
      { heading: 'AGENT', cell: ({ agent }) => agent, rank: 5 },
      {
        heading: 'STATE',
        cell: ({ state }) => state,
        style: ({ state }) => (state === 'active' ? 'green' : 'dim'),
        rank: 3,
      },
      { heading: 'LATEST', cell: ({ last_event_at }) => when(last_event_at, screen) },
      { heading: 'TURNS', cell: ({ turns }) => String(turns), align: 'right', rank: 4 },
      { heading: 'TOOLS', cell: ({ tool_calls }) => String(tool_calls), align: 'right', rank: 1 },
      { heading: 'TOKENS', cell: ({ tokens }) => tokensText(tokens), align: 'right', rank: 2 },
      ...(screen.isTerminal && screen.width >= WIDE ? WIDE_COLUMNS : []),
      { heading: 'TITLE', cell: (one) => (one.private ? '[private] ' : '') + one.title, elastic: true },
    ],
    screen,
  );
}

export function whatNext({ sessions, total }: SessionList): string {
  return `Showing ${sessions.length} of ${total} sessions; --all shows the rest.`;
}
