import { keyOf } from '../../../evidence/keys.ts';
import { renderDiff } from '../../../pages/diff.ts';
import { markup, type Markup } from '../../../pages/html.ts';
import { link, type Links } from '../../../pages/links.ts';
import { quotesOf, type Reason } from '../../../reasons/reason.ts';
import { diffLinesOf } from '../../../text/diff-lines.ts';
import type { FilePatch, Hunk } from '../../../text/diff.ts';
import { withoutMarkup } from '../../../text/markup.ts';
import { clipped } from '../../../text/printable.ts';
import { plural } from '../../../text/wording.ts';
import type { Signed } from '../evidence-finder.ts';
import type { Explanation } from '../why.ts';
import type { Citation } from './review.ts';

/** How a page names turns and files. */
export interface Naming {
  readonly idLength: number;
  readonly links?: Links;
}

export function cite({ session_id: id, turn }: Citation, { idLength, links }: Naming): Markup {
  return markup`<b>${link(links?.session({ id }, turn), `${id.slice(0, idLength)} turn ${turn}`)}</b>`;
}

/** The start of a quotation, as plain words on one line. */
export function gist(markdown: string | null | undefined, length: number): string {
  return clipped(withoutMarkup(markdown ?? ''), length);
}

export function quotes(reason: Reason): Markup {
  return markup`<dl>${quotesOf(reason).map(([label, text]) => markup`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`;
}

/** One file's diff, with the reasons of each hunk beside it. */
export function renderFile(patch: FilePatch, whole: Explanation, naming: Naming): Markup {
  const { path, oldPath = path, preamble, hunks } = patch;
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
    const byTurn = new Map(writes.map((write) => [`${write.session.id} ${write.turn}`, write]));
    const unknown = added.filter(({ writer, isMoved }) => !writer && !isMoved).length;
    // Within a file, a reason is unfolded only where it first applies.
    const reasons = Array.from(byTurn, ([key, write]) => reasonOf(write, !shown.has(key), naming));
    for (const key of byTurn.keys()) shown.add(key);
    return markup`<div class="pair">
      ${renderDiff({ lines: diffLinesOf([hunk.header, ...hunk.lines]) })}
      <aside>${reasons}${(unknown > 0 || reasons.length === 0) && markup`<p class="soft">${unknown > 0 ? `${plural(unknown, 'line')} unattributed` : 'Unattributed'}</p>`}</aside>
    </div>`;
  };
  return markup`<article>
    <h3>${oldPath !== path && `${oldPath} → `}${link(naming.links?.file(path), path)}</h3>
    ${hunks.length > 0 ? hunks.map(renderHunk) : renderPreamble(preamble)}
  </article>`;
}

/** git's own words for a change with no hunk: a rename, a new mode or a binary file. */
function renderPreamble(lines: readonly string[]): Markup {
  return markup`<p class="soft">${lines.filter((line) => !/^(?:similarity )?index /.test(line)).join('; ')}</p>`;
}

function reasonOf({ session, turn }: Signed, isOpen: boolean, naming: Naming): Markup {
  const reason = session.reasons.get(turn);
  return markup`<details${isOpen && markup` open`}>
    <summary>${cite({ session_id: session.id, turn }, naming)} <span>${gist(reason?.intent?.text, 90)}</span></summary>
    ${reason && quotes(reason)}
  </details>`;
}
