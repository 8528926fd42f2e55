import { keyOf } from '../../../evidence/keys.ts';
import { DIFF_STYLE, renderDiff } from '../../../pages/diff.ts';
import { markup, type Markup } from '../../../pages/html.ts';
import { renderPage, tiles } from '../../../pages/page.ts';
import { quotesOf, type Reason } from '../../../reasons/reason.ts';
import { diffLinesOf } from '../../../text/diff-lines.ts';
import type { FilePatch, Hunk } from '../../../text/diff.ts';
import { clipped } from '../../../text/printable.ts';
import { plural } from '../../../text/wording.ts';
import type { Signed } from '../evidence-finder.ts';
import { shareOfAgents } from '../share.ts';
import type { Explanation } from '../why.ts';
import {
  addedText,
  editsText,
  turnsIn,
  type Check,
  type Citation,
  type Cite,
  type CitedTurn,
  type FileLines,
  type Review,
} from './review.ts';
import { REVIEW_STYLE } from './style.ts';

/** The review, and then the whole diff with the reasons of each hunk beside it. */
export function reviewPage(
  review: Review,
  whole: Explanation,
  patches: readonly FilePatch[],
  idLength: number,
): string {
  const { problem, sessions, checks, unattributed, commits, totals } = review;
  const cite = ({ session_id, turn }: Citation): string => `${session_id.slice(0, idLength)} turn ${turn}`;
  const title =
    commits.length === 1 ? (commits[0]?.subject ?? '') : (sessions[0]?.title ?? plural(commits.length, 'commit'));
  const turns = turnsIn(review);
  const sections = {
    Problem: problem ? [markup`<blockquote>${problem.text}</blockquote><p class="soft">${cite(problem)}</p>`] : [],
    'Decisions and changes': turns.map((turn) => renderTurn(turn, cite)),
    'Tried and undone': turns.flatMap((turn) => renderUndone(turn, cite)),
    Checks: checks.map((check) => renderCheck(check, cite)),
    Unattributed: unattributed.map((file) => markup`<p><code>${fileLines(file)}</code></p>`),
    Commits: commits.map(({ commit, subject }) => markup`<p><code>${commit.slice(0, 8)}</code> ${subject}</p>`),
    Diff: patches.map((patch) => renderFile(patch, whole, cite)),
  };
  const body = markup`
    <header>
      <h1>${title}</h1>
      <p class="soft">${shareOfAgents(totals.agent_lines, totals.added_lines, 'new line')}.</p>
      ${tiles(totals, { withSessions: true })}
    </header>
    ${Object.entries(sections).map(([heading, items]) => items.length > 0 && markup`<section><h2>${heading}</h2>${items}</section>`)}`;
  return renderPage({ title, kind: 'review', style: DIFF_STYLE + REVIEW_STYLE, script: '', body, totals });
}

function renderTurn(turn: CitedTurn, cite: Cite): Markup {
  return markup`<details>
    <summary><b>${cite(turn)}</b> ${turn.is_correction && markup`<i>Correction</i> `}${clipped(turn.prompt ?? '', 140)}</summary>
    ${quotes(turn)}<p class="soft">${turn.files.map(fileLines).join(', ')}</p>
  </details>`;
}

function renderUndone(turn: CitedTurn, cite: Cite): Markup[] {
  if (!turn.undone) return [];
  const loss = `${plural(turn.undone.lines, 'line')} in ${turn.undone.files.join(', ')} did not stay.`;
  return [
    markup`<p><b>${cite(turn)}</b> ${clipped(turn.intent?.text ?? '', 140)} <span class="soft">${loss}</span></p>`,
  ];
}

function renderCheck(check: Check, cite: Cite): Markup {
  const { result, command } = check;
  const facts = `${cite(check)}, ${editsText(check)}`;
  return markup`<p><span class="${result}">${result}</span> <code>${command}</code> <span class="soft">${facts}</span></p>`;
}

function fileLines({ path, lines }: FileLines): string {
  return `${path} ${addedText(lines)}`;
}

function renderFile({ path, oldPath = path, preamble, hunks }: FilePatch, whole: Explanation, cite: Cite): Markup {
  const lines = new Map(whole.files.find((file) => file.path === path)?.lines.map((line) => [line.number, line]));
  const removers = [...new Set(whole.removers)].filter((write) => write.path === path);
  const shown = new Set<string>();
  const renderHunk = (hunk: Hunk): Markup => {
    const added = hunk.lines
      .filter((line) => /^[ +]/.test(line))
      .flatMap((_, index) => lines.get(hunk.start + index) ?? []);
    const removed = new Set(hunk.lines.filter((line) => line.startsWith('-')).map((line) => keyOf(line.slice(1))));
    const writes = [
      ...added.flatMap(({ writer, mover }) => mover ?? writer ?? []),
      ...removers.filter((write) => write.removed.some((key) => removed.has(key))),
    ];
    const byTurn = new Map(writes.map((write) => [cite({ session_id: write.session.id, turn: write.turn }), write]));
    const unknown = added.filter(({ writer, isMoved }) => !writer && !isMoved).length;
    const reasons = Array.from(byTurn, ([citation, write]) => reasonOf(citation, write, shown));
    return markup`<div class="pair">
      ${renderDiff({ path, lines: diffLinesOf([hunk.header, ...hunk.lines]) }, { named: false })}
      <aside>${reasons}${(unknown > 0 || reasons.length === 0) && markup`<p class="soft">${unknown > 0 ? `${plural(unknown, 'line')} unattributed` : 'Unattributed'}</p>`}</aside>
    </div>`;
  };
  const name = oldPath === path ? path : `${oldPath} → ${path}`;
  return markup`<article><h3>${name}</h3>${hunks.length > 0 ? hunks.map(renderHunk) : renderPreamble(preamble)}</article>`;
}

/** git's own words for a change with no hunk: a rename, a new mode or a binary file. */
function renderPreamble(lines: readonly string[]): Markup {
  return markup`<p class="soft">${lines.filter((line) => !/^(?:similarity )?index /.test(line)).join('; ')}</p>`;
}

/** Within a file, a reason is unfolded only where it first applies. */
function reasonOf(name: string, { session, turn }: Signed, shown: Set<string>): Markup {
  const reason = session.reasons.get(turn);
  const isFirst = !shown.has(name);
  shown.add(name);
  return markup`<details${isFirst && markup` open`}>
    <summary><b>${name}</b> <span>${clipped(reason?.intent?.text ?? '', 90)}</span></summary>${reason && quotes(reason)}
  </details>`;
}

function quotes(reason: Reason): Markup {
  return markup`<dl>${quotesOf(reason).map(([label, text]) => markup`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`;
}
