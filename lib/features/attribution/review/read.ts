import { findCopiedTurns } from '../../../index/postings.ts';
import type { Author } from '../../../index/evidence.ts';
import { saysSomething } from '../../../model/gist.ts';
import type { Summary } from '../../../model/summary.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { readSettings } from '../../../settings/settings.ts';
import { stemOf } from '../../../store/layout.ts';
import { groupBy } from '../../../support/collections.ts';
import { totalsOfTurns } from '../../../usage/items.ts';
import type { AttributionInputs } from '../inputs.ts';
import type { ChangedLine } from '../match/state.ts';
import { creditsOf, reportCommit } from '../report.ts';
import { explainCommits, type Explanation } from '../why.ts';
import { lastChecks } from './checks.ts';
import type { Range } from './range.ts';
import { sumOfLines, type FileLines, type Review, type ReviewedSession } from './review.ts';
import { explainWhole, type Change } from './whole.ts';
import { startOf, workOf, type Work } from './work.ts';

interface SessionWork extends Work {
  readonly author: Author;
  readonly summary: Summary;
}

const CORRECTION =
  /^\W*(?:no+|nope|wait|stop|actually|hm+|but|sorry|hang on|hold on)\b|\b(?:instead|rather than|revert|undo|roll back|(?:don'?t|do not|shouldn'?t) (?:want|need|use|do|add|change|touch|like)|not what|that'?s (?:wrong|not))\b/i;

/** The review, and the attribution of the whole change that it rests on. */
export async function readReview(
  sessions: Sessions,
  inputs: AttributionInputs,
  range: Range,
): Promise<{ review: Review; whole: Explanation }> {
  const each = await explainCommits(inputs, range.commits);
  const { whole, change } = await explainWhole(inputs, range, each);
  const credits = groupBy(
    [
      ...each.flatMap(creditsOf).filter(({ kind }) => kind !== 'moved'),
      ...creditsOf(whole).filter(({ kind }) => kind === 'lines'),
    ],
    ({ act }) => act.session,
  );
  const works: SessionWork[] = [];
  for (const [author, own] of credits) {
    works.push(...(await readWork(sessions, author, new Set(own.map(({ act }) => act.turn)), change)));
  }
  works.sort((a, b) => Math.min(...a.turns.map(startOf)) - Math.min(...b.turns.map(startOf)));

  const reviewed = works.map((work) => reviewSession(work, whole));
  const { added_lines, agent_lines } = reportCommit(whole);
  const commits = each.map(reviewCommit);
  const review = {
    base: range.base ?? null,
    head: range.head.oid,
    problem: problemOf(reviewed, agent_lines),
    sessions: reviewed,
    commits,
    checks: lastChecks(
      works.flatMap(({ turns, after }) => turns.concat(after)),
      new Set([whole, ...each].flatMap(({ files }) => files.map(({ path }) => path))),
      commits.flatMap((commit) => (commit.added_lines > 0 && commit.agent_lines === 0 ? commit.date : [])),
    ),
    unattributed: unattributedIn(whole),
    totals: { added_lines, agent_lines, ...totalsOfTurns(works, readSettings(inputs.repository.workTree).prices) },
  };
  return { review, whole };
}

function reviewCommit(explanation: Explanation): Review['commits'][number] {
  const { commit, subject, author, date, added_lines, agent_lines } = reportCommit(explanation);
  return { commit, subject, author, date, added_lines, agent_lines };
}

async function readWork(
  sessions: Sessions,
  author: Author,
  credited: ReadonlySet<number>,
  change: Change,
): Promise<SessionWork[]> {
  const stem = stemOf(author);
  const handle = sessions.listing.all.get(stem);
  const session = handle && (await sessions.unlessUnreadable(sessions.tryRead(handle)));
  if (!session) return [];
  const copied = new Set(await sessions.query((database) => findCopiedTurns(database, stem)));
  const own = session.turns.filter(({ number }) => !copied.has(number) || credited.has(number));
  return [{ author, summary: session.summary, ...(await workOf(own, credited, change)) }];
}

function reviewSession({ author, summary, turns, losses }: SessionWork, whole: Explanation): ReviewedSession {
  const { id, agent, model, title } = summary;
  const reviewed = turns.flatMap(({ number, withdrawn }, index) => {
    const reason = author.reasons.get(number);
    if (!reason) return [];
    const isOwn = (act?: { session: Author; turn: number }): boolean => act?.session === author && act.turn === number;
    const written = filesWith(whole, ({ writer }) => isOwn(writer));
    const cut = new Set(whole.removers.filter(isOwn).map(({ path }) => path));
    for (const { path } of written) cut.delete(path);
    const files = [...written, ...Array.from(cut, (path) => ({ path, lines: 0 }))];
    const undone = losses.get(number) ?? null;
    // A prompt that was taken back decided nothing, and turn 0 has no prompt.
    if ((withdrawn || number === 0) && files.length === 0 && !undone) return [];
    const is_correction = index > 0 && CORRECTION.test(reason.prompt?.slice(0, 300) ?? '');
    return { ...reason, is_correction, files, undone };
  });
  return { id, agent, model, author: summary.author, title, turns: reviewed };
}

/** The first request of the first session that has a real share in the change. */
function problemOf(sessions: readonly ReviewedSession[], agentLines: number): Review['problem'] {
  const linesOf = ({ turns }: ReviewedSession): number => sumOfLines(turns.flatMap(({ files }) => files));
  const isMinor = (session: ReviewedSession): number => Number(linesOf(session) < agentLines / 20);
  const intents = sessions
    .toSorted((a, b) => isMinor(a) - isMinor(b))
    .flatMap(({ id, turns }) => turns.flatMap(({ intent }) => (intent ? { ...intent, session_id: id } : [])));
  return intents.find(({ text }) => saysSomething(text)) ?? null;
}

function unattributedIn(whole: Explanation): FileLines[] {
  const cutByAgents = new Set(whole.removers.map(({ path }) => path));
  const cut = whole.files.filter(({ path, lines }) => lines.length === 0 && !cutByAgents.has(path));
  return [...filesWith(whole, ({ writer }) => !writer), ...cut.map(({ path }) => ({ path, lines: 0 }))];
}

function filesWith({ files }: Explanation, isCounted: (line: ChangedLine) => boolean): FileLines[] {
  return files
    .map(({ path, lines }) => ({ path, lines: lines.filter((line) => !line.isMoved && isCounted(line)).length }))
    .filter(({ lines }) => lines > 0)
    .sort((a, b) => b.lines - a.lines);
}
