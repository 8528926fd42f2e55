import type { CommitReport, SessionShare } from '../../../features/attribution/report.ts';
import { deeds, verdict } from '../../../features/attribution/share.ts';
import { quotesOf, withoutRepeats, type Reason } from '../../../reasons/reason.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { dateTime } from '../../../text/dates.ts';
import { oneLine, shortened } from '../../../text/printable.ts';
import { labelled, quoteLines } from '../../text/labelled.ts';
import type { Screen } from '../../text/screen.ts';
import { wrap } from '../../text/wrap.ts';

/** After its first sentences, an outcome mostly lists files. */
const OUTCOME_LENGTH = 400;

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
    ...wrap(verdict(report), screen.width),
  ].join('\n');
}

function sessionBlock(session: SessionShare, idLength: number, screen: Screen): string {
  const { id, agent, model, turns } = session;
  const who = oneLine([agent, model].filter(Boolean).join(', '));
  const title = labelled(oneLine(id.slice(0, idLength)), `${who}: ${deeds(session)}`, screen, 'yellow');
  const blocks = [
    ...turns.map((share) => turnBlock(share, deeds(share), screen)),
    ...withoutRepeats(session.background, turns).map((reason) => turnBlock(reason, 'earlier in the session', screen)),
  ];
  return [...title, ...blocks.flat()].join('\n');
}

function turnBlock(reason: Reason, what: string, screen: Screen): string[] {
  const { turn, at, outcome } = reason;
  const label = `turn ${turn}${at ? `, ${dateTime(at)}` : ''}: ${what}`;
  return [
    ...wrap(label, screen.width - 2).map((line) => screen.paint('dim', `  ${line}`)),
    ...quotesOf({ ...reason, outcome: outcome && shortened(outcome, OUTCOME_LENGTH) }).flatMap(([name, text]) =>
      quoteLines(name, text, screen),
    ),
  ];
}
