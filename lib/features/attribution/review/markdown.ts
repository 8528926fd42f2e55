import { totalTokens } from '../../../model/tokens.ts';
import { codeSpan, inline, quotation } from '../../../pages/markdown.ts';
import { clipped } from '../../../text/printable.ts';
import { compact, plural, someOf } from '../../../text/wording.ts';
import { costText } from '../../../usage/wording.ts';
import { shareOfAgents } from '../share.ts';
import { sumOfLines, type Check, type Citation, type FileLines, type Review, type ReviewedTurn } from './review.ts';

/** How much of a review is written out. */
interface Detail {
  /** How many turns. */
  readonly steps: number;
  /** How many characters of each quotation. */
  readonly quote: number;
  /** How many commits, checks and the like. */
  readonly rows: number;
}

type Cite = (citation: Citation) => string;
type Step = ReviewedTurn & { readonly session_id: string };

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
  const { problem, sessions, checks, unattributed, commits } = review;
  const steps = sessions.flatMap(({ id, turns }) => turns.map((turn) => ({ ...turn, session_id: id })));
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`## ${heading}`, lines.join('\n')] : [];
  const rows = <Row>(all: readonly Row[], noun: string, row: (one: Row) => string): string[] => [
    ...all.slice(0, detail.rows).map((one) => `- ${row(one)}`),
    ...(all.length > detail.rows ? [`- and ${plural(all.length - detail.rows, `more ${noun}`)}`] : []),
  ];
  const undoneRow = ({ intent, undone, ...step }: Step): string =>
    `${quoted(intent?.text ?? '', detail.quote / 1.5)} (${cite(step)}): the branch no longer has ${plural(undone?.lines ?? 0, 'line')} of it, in ${someOf(undone?.files.map(fileName) ?? [], 2)}.`;
  return [
    ...section('Problem', problem ? [`> ${quoted(problem.text, 2 * detail.quote)}`, '', `From ${cite(problem)}.`] : []),
    ...section('Decisions and changes', stepLines(steps, problem, detail, cite)),
    ...section(
      'Tried and undone',
      rows(
        steps.filter(({ undone }) => undone).sort((a, b) => (b.undone?.lines ?? 0) - (a.undone?.lines ?? 0)),
        'turn',
        undoneRow,
      ),
    ),
    ...section(
      'Checks',
      sessions.length > 0 && checks.length === 0
        ? ['No test or lint command was recorded.']
        : rows(checks, 'command', (check) => checkRow(check, cite)),
    ),
    ...section(
      'Unattributed',
      rows(unattributed, 'file', ({ path, lines }) => `${codeSpan(path)}: ${plural(lines, 'line')}`),
    ),
    ...section(
      'Commits',
      rows(commits, 'commit', ({ commit, subject }) => `${commit.slice(0, 8)} ${quotation(subject, 80)}`),
    ),
    summaryOf(review),
  ];
}

function stepLines(steps: readonly Step[], problem: Review['problem'], detail: Detail, cite: Cite): string[] {
  const told = steps.filter((step) => weightOf(step) > 0);
  const shown = new Set(told.toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, detail.steps));
  const said = new Set([problem?.text]);
  const lines = told
    .filter((step) => shown.has(step))
    .flatMap((step) => {
      const { prompt, intent, outcome, files, is_correction } = step;
      const isOwn = intent?.from === 'prompt' && intent.turn === step.turn;
      const reason = intent && !said.has(intent.text) ? quoted(intent.text, detail.quote) : undefined;
      said.add(intent?.text);
      const asked = isOwn ? (reason ?? 'The problem above') : quoted(prompt ?? '', 100);
      return [
        `- ${is_correction ? '**Correction:** ' : ''}${asked} (${cite(step)})`,
        ...(reason && !isOwn
          ? [
              `  - ${intent?.turn === step.turn ? 'Found' : intent?.from === 'reply' ? 'Accepts' : 'Carries on'}: ${reason}`,
            ]
          : []),
        ...(outcome ? [`  - Agent: ${quoted(outcome, detail.quote)}`] : []),
        ...(files.length > 0 ? [`  - Wrote ${someOf(files.map(fileLines), 4)}`] : []),
      ];
    });
  const rest = told.filter((step) => !shown.has(step));
  const restLines = sumOfLines(rest.flatMap(({ files }) => files));
  return rest.length > 0
    ? [...lines, `- and ${plural(rest.length, 'more turn')}, which wrote ${plural(restLines, 'line')}`]
    : lines;
}

/** Zero for a turn that only commits, or asks for the routine next step. */
function weightOf({ files, is_correction, intent, turn, undone }: Step): number {
  if (files.length > 0) return 2 + Math.log2(2 + sumOfLines(files)) + 3 * Number(is_correction);
  if (is_correction) return 5;
  return !undone && intent?.from === 'prompt' && intent.turn === turn ? Math.min(1, intent.text.length / 300) : 0;
}

function checkRow(check: Check, cite: Cite): string {
  const { command, result, edits_after } = check;
  const said = { passed: 'passed', failed: '**failed**', unknown: 'result not shown' }[result];
  return `${codeSpan(clipped(command, 90))}: ${said}, ${edits_after ? 'edits came after it' : 'no edits since'} (${cite(check)})`;
}

function summaryOf({ sessions, totals }: Review): string {
  const share =
    totals.added_lines > 0 ? shareOfAgents(totals.agent_lines, totals.added_lines, 'new line') : 'No new lines';
  if (sessions.length === 0) return `${share}: no recorded session is behind these commits.`;
  const agents = someOf([...new Set(sessions.map(({ agent }) => inline(clipped(agent, 30))))], 3);
  const work = `${plural(totals.turns, 'turn')} in ${plural(sessions.length, 'session')} of ${agents}`;
  return `${share}. ${work}: ${compact(totalTokens(totals.tokens))} tokens, estimated cost ${costText(totals)}. Read a turn with \`libra session show ID --turn N\`.`;
}

function quoted(text: string, length: number): string {
  return `“${quotation(text, length)}”`;
}

function fileName(path: string): string {
  return codeSpan(clipped(path.length > 30 ? path.split('/').slice(-2).join('/') : path, 60));
}

function fileLines({ path, lines }: FileLines): string {
  return `${fileName(path)} ${lines > 0 ? `+${lines}` : '(only removed)'}`;
}
