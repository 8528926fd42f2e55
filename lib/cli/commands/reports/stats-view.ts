import type { Tokens } from '../../../model/event.ts';
import { totalTokens } from '../../../model/tokens.ts';
import type { Group, Stats } from '../../../usage/totals.ts';
import { costNote, costText, grouped, tokensText } from '../../../usage/wording.ts';
import type { SessionScope } from '../../../sessions/scope.ts';
import { compact } from '../../../text/wording.ts';
import { noSessions } from '../../text/nothing.ts';
import { repositoryNamer } from '../../text/repository.ts';
import type { Screen } from '../../text/screen.ts';
import { renderTable, type Column } from '../../text/table.ts';
import { wrap } from '../../text/wrap.ts';

export function renderStats({ by, totals, groups }: Stats, all: SessionScope, screen: Screen): string {
  if (groups.length === 0) return all.isEmpty ? noSessions(all) : 'No sessions match.';
  const total: Group = { key: 'Total', ...totals };
  const label = by === 'repository' ? repositoryLabeller(groups, screen) : labeller(groups, all, screen);
  const style = (group: Group): 'bold' | undefined => (group === total ? 'bold' : undefined);
  const figure = (heading: string, cell: (group: Group) => string, rank?: number): Column<Group> => ({
    heading,
    cell,
    rank,
    style,
    align: 'right',
  });
  const format = screen.isTerminal ? compact : grouped;
  const tokens = (heading: string, pick: (tokens: Tokens) => number, rank?: number): Column<Group> =>
    figure(heading, (group) => (totalTokens(group.tokens) > 0 ? format(pick(group.tokens)) : '-'), rank);
  const columns = [
    { heading: by.toUpperCase(), cell: label, style, elastic: true },
    ...(by === 'session' ? [] : [figure('SESSIONS', ({ sessions }) => grouped(sessions), 7)]),
    figure('TURNS', ({ turns }) => grouped(turns), 6),
    figure('TOOLS', ({ tool_calls }) => grouped(tool_calls), 5),
    tokens('INPUT', ({ input }) => input, 3),
    tokens('OUTPUT', ({ output }) => output, 4),
    tokens('CACHE READ', ({ cache_read }) => cache_read, 2),
    tokens('CACHE WRITE', ({ cache_write }) => cache_write, 1),
    figure('TOKENS', (group) => tokensText(group.tokens, format)),
    figure('COST', costText),
  ];
  const note = wrap(costNote(totals), screen.width).map((line) => screen.paint('dim', line));
  return [renderTable([...groups, total], columns, screen), '', ...note].join('\n');
}

function labeller(groups: readonly Group[], all: SessionScope, { isTerminal }: Screen): (group: Group) => string {
  const ids = groups.flatMap(({ key, title }) => (title === undefined ? [] : (key ?? [])));
  const idLength = isTerminal ? all.idLength(ids) : undefined;
  return ({ key, title }) => (title === undefined ? (key ?? '(unknown)') : `${key?.slice(0, idLength)} ${title}`);
}

function repositoryLabeller(groups: readonly Group[], screen: Screen): (group: Group) => string {
  const nameOf = repositoryNamer(groups, screen);
  return (group) => nameOf(group) || (group.key ?? '');
}
