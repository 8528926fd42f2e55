import { codeSpan, inline, quotation } from '../../../pages/markdown.ts';
import { isOwnIntent, withoutRepeats } from '../../../reasons/reason.ts';
import { clipped } from '../../../text/printable.ts';
import { plural, someOf } from '../../../text/wording.ts';
import { costText, tokensText } from '../../../usage/wording.ts';
import { shareOfAgents } from '../share.ts';
import {
  addedText,
  editsText,
  sumOfLines,
  turnsIn,
  type Check,
  type Citation,
  type Cite,
  type CitedTurn,
  type FileLines,
  type Review,
} from './review.ts';

/** How much of a review is written out. */
interface Detail {
  /** How many turns. */
  readonly steps: number;
  /** How many characters of each quotation. */
  readonly quote: number;
  /** How many commits, checks and the like. */
  readonly rows: number;
}

/** What a reviewer reads in a few minutes. */
const MAX_LENGTH = 5900;

/** A pull request's description. A large branch gets shorter quotations, and then only its weightiest turns. */
export function reviewMarkdown(review: Review, idLength: number): string {
  const cite = ({ session_id, turn }: Citation): string => `${codeSpan(session_id.slice(0, idLength))} turn ${turn}`;
  for (let level = 0; ; level++) {
    const detail = { steps: 16 - level, quote: Math.max(160, 420 - 50 * level), rows: Math.max(3, 10 - level) };
    const text = sectionsOf(review, detail, cite).join('\n\n');
    if (text.length <= MAX_LENGTH || detail.steps === 1) return text;
  }
}

function sectionsOf(review: Review, detail: Detail, cite: Cite): string[] {
  const { problem, unattributed, commits } = review;
  const turns = turnsIn(review);
  const undone = turns.filter((turn) => turn.undone).sort((a, b) => (b.undone?.lines ?? 0) - (a.undone?.lines ?? 0));
  const sections = {
    Problem: problem ? [`> ${quoted(problem.text, 2 * detail.quote)}`, '', `From ${cite(problem)}.`] : [],
    'Decisions and changes': stepLines(turns, problem, detail, cite),
    'Tried and undone': listOf(
      undone.map((turn) => undoneRow(turn, detail, cite)),
      'turn',
      detail,
    ),
    Checks: checkLines(review, detail, cite),
    Unattributed: listOf(unattributed.map(unattributedRow), 'file', detail),
    Commits: listOf(
      commits.map(({ commit, subject }) => `${commit.slice(0, 8)} ${quotation(subject, 80)}`),
      'commit',
      detail,
    ),
  };
  return [
    ...Object.entries(sections).flatMap(([heading, lines]) =>
      lines.length > 0 ? [`## ${heading}`, lines.join('\n')] : [],
    ),
    summaryOf(review),
  ];
}

/** `remark` is about the rows that are left out. */
function listOf(rows: readonly string[], noun: string, { rows: most }: Detail, remark = ''): string[] {
  const more = rows.length > most ? [`and ${plural(rows.length - most, `more ${noun}`)}${remark}`] : [];
  return [...rows.slice(0, most), ...more].map((row) => `- ${row}`);
}

function stepLines(turns: readonly CitedTurn[], problem: Review['problem'], detail: Detail, cite: Cite): string[] {
  const told = turns.filter((turn) => weightOf(turn) > 0);
  const shown = new Set(told.toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, detail.steps));
  const said = new Set([problem?.text]);
  const lines = withoutRepeats(told.filter((turn) => shown.has(turn))).flatMap((turn) => {
    const isNew = !said.has(turn.intent?.text);
    said.add(turn.intent?.text);
    return turnLines(turn, isNew || (isOwnIntent(turn) && turn.intent?.text !== problem?.text), detail, cite);
  });
  const rest = told.filter((turn) => !shown.has(turn));
  if (rest.length === 0) return lines;
  const restLines = sumOfLines(rest.flatMap(({ files }) => files));
  return [...lines, `- and ${plural(rest.length, 'more turn')}, which wrote ${plural(restLines, 'line')}`];
}

function turnLines(turn: CitedTurn, withIntent: boolean, detail: Detail, cite: Cite): string[] {
  const { prompt, intent, outcome, files, is_correction } = turn;
  const reason = withIntent && intent && quoted(intent.text, detail.quote);
  const asked = isOwnIntent(turn) ? reason || 'The problem above' : quoted(prompt ?? '', 100);
  const source = intent?.turn === turn.turn ? 'Found' : intent?.from === 'reply' ? 'Accepts' : 'Carries on';
  const details = [
    reason && !isOwnIntent(turn) && `${source}: ${reason}`,
    outcome && `Agent: ${quoted(outcome, detail.quote)}`,
    files.length > 0 && `Wrote ${someOf(files.map(fileLines), 4)}`,
  ];
  return [
    `- ${is_correction ? '**Correction:** ' : ''}${asked} (${cite(turn)})`,
    ...details.filter(Boolean).map((line) => `  - ${line}`),
  ];
}

/** Zero for a turn that only commits, or asks for the routine next step. */
function weightOf(turn: CitedTurn): number {
  const { files, is_correction, intent, undone } = turn;
  if (files.length > 0) return 2 + Math.log2(2 + sumOfLines(files)) + 3 * Number(is_correction);
  if (is_correction) return 5;
  return !undone && intent && isOwnIntent(turn) ? Math.min(1, intent.text.length / 300) : 0;
}

function undoneRow(turn: CitedTurn, detail: Detail, cite: Cite): string {
  const { lines = 0, files = [] } = turn.undone ?? {};
  const loss = `the branch no longer has ${plural(lines, 'line')} of it, in ${someOf(files.map(fileName), 2)}`;
  return `${quoted(turn.intent?.text ?? '', detail.quote / 1.5)} (${cite(turn)}): ${loss}.`;
}

function unattributedRow({ path, lines }: FileLines): string {
  return `${codeSpan(path)}: ${lines > 0 ? plural(lines, 'line') : 'only removed'}`;
}

function checkLines({ sessions, checks }: Review, detail: Detail, cite: Cite): string[] {
  if (checks.length === 0) return sessions.length > 0 ? ['No test or lint command was recorded.'] : [];
  const failed = checks.slice(detail.rows).filter(({ result }) => result === 'failed').length;
  const rows = checks.map((check) => checkRow(check, cite));
  return listOf(rows, 'command', detail, failed > 0 ? `, of which **${failed} failed**` : '');
}

function checkRow(check: Check, cite: Cite): string {
  const { command, result } = check;
  const said = { passed: 'passed', failed: '**failed**', unknown: 'result not shown' }[result];
  return `${codeSpan(clipped(command, 90))}: ${said}, ${editsText(check)} (${cite(check)})`;
}

function summaryOf({ sessions, totals }: Review): string {
  const share =
    totals.added_lines > 0 ? shareOfAgents(totals.agent_lines, totals.added_lines, 'new line') : 'No new lines';
  if (sessions.length === 0) return `${share}: no recorded session is behind these commits.`;
  const agents = someOf([...new Set(sessions.map(({ agent }) => inline(clipped(agent, 30))))], 3);
  const work = `${plural(totals.turns, 'turn')} in ${plural(sessions.length, 'session')} of ${agents}`;
  return `${share}. ${work}: ${tokensText(totals.tokens)} tokens, estimated cost ${costText(totals)}. Read a turn with \`libra session show ID --turn N\`.`;
}

function quoted(text: string, length: number): string {
  return `“${quotation(text, length)}”`;
}

function fileName(path: string): string {
  return codeSpan(clipped(path.length > 30 ? path.split('/').slice(-2).join('/') : path, 60));
}

function fileLines({ path, lines }: FileLines): string {
  return `${fileName(path)} ${addedText(lines)}`;
}
