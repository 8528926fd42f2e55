import type { CommitReport, SessionShare, Share, TurnShare } from '../../../features/attribution/report.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { dateTime } from '../../../text/dates.ts';
import { plural } from '../../../text/wording.ts';
import { oneLine } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';
import { wrap } from '../../text/wrap.ts';

const INDENT = '    ';
const PROMPT_LINES = 6;

export function renderWhy(commits: readonly CommitReport[], all: Sessions, screen: Screen): string {
  const idLength = all.idLength(commits.flatMap(({ sessions }) => sessions.map(({ id }) => id)));
  return commits
    .flatMap((commit) => [
      heading(commit, screen),
      ...commit.sessions.map((session) => sessionBlock(session, idLength, screen)),
    ])
    .join('\n\n');
}

function heading(report: CommitReport, screen: Screen): string {
  const { commit, subject, author, date, excerpt = [] } = report;
  return [
    ...excerpt.map(({ path, line, text }) =>
      `${screen.paint('cyan', oneLine(`${path}:${line}`))}  ${oneLine(text)}`.trimEnd(),
    ),
    `${screen.paint('yellow', commit.slice(0, 8))}  ${screen.paint('bold', oneLine(subject))}`.trimEnd(),
    screen.paint('dim', `${oneLine(author)}, ${dateTime(date)}`),
    verdict(report),
  ].join('\n');
}

function verdict({ sessions, excerpt, added_lines, agent_lines, agent_share, moved_lines }: CommitReport): string {
  if (sessions.length === 0) return `No recorded session is behind ${excerpt ? 'this' : 'this commit'}.`;
  if (excerpt) return `Agents wrote ${agent_lines} of ${plural(added_lines, 'line')}.`;
  const moved = moved_lines > 0 ? `; ${plural(moved_lines, 'line')} only moved or reformatted` : '';
  if (added_lines === 0) return `No new lines${moved}.`;
  return `Agents wrote ${agent_lines} of ${plural(added_lines, 'new line')} (${Math.floor(agent_share * 100 + 1e-9)}%)${moved}.`;
}

function sessionBlock(session: SessionShare, idLength: number, screen: Screen): string {
  const { id, agent, model, turns } = session;
  const who = oneLine([agent, model].filter(Boolean).join(', '));
  const title = `${screen.paint('yellow', oneLine(id.slice(0, idLength)))}  ${who}: ${deeds(session)}`;
  return [title, ...turns.flatMap((turn) => turnBlock(turn, screen))].join('\n');
}

function turnBlock(share: TurnShare, screen: Screen): string[] {
  const { turn, at, prompt } = share;
  const lines = wrap(prompt ?? '', screen.width - INDENT.length).filter((line) => line.trim() !== '');
  const shown = screen.isTerminal && lines.length > PROMPT_LINES ? lines.slice(0, PROMPT_LINES - 1) : lines;
  const rest = shown.length < lines.length ? [screen.paint('dim', `… ${lines.length - shown.length} more lines`)] : [];
  const label = `  turn ${turn}${at ? `, ${dateTime(at)}` : ''}: ${deeds(share)}`;
  return [screen.paint('dim', label), ...[...shown, ...rest].map((line) => INDENT + line)];
}

function deeds({ lines, removed, moved, committed }: Share): string {
  return [
    lines > 0 && `wrote ${plural(lines, 'line')}`,
    removed > 0 && `removed ${plural(removed, 'line')}`,
    moved > 0 && plural(moved, 'moved line'),
    committed && 'made the commit',
  ]
    .filter(Boolean)
    .join(', ');
}
