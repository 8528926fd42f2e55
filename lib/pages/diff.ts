import { countLines, type DiffLine, type FileDiff } from '../text/diff-lines.ts';
import { markup, type Content, type Markup } from './html.ts';

export const DIFF_STYLE = `
.diff .file { padding: 5px 12px; background: var(--well); font: 600 12px/1.6 var(--mono); }
.diff pre { max-height: 44em; margin: 0; overflow: auto; white-space: pre-wrap; }
.diff pre > * { display: block; position: relative; min-height: 1.55em; padding: 0 12px 0 28px; text-decoration: none; }
.diff pre > ::before { position: absolute; left: 11px; }
.diff ins { background: light-dark(#e7f7ec, #14291d); }
.diff del { background: light-dark(#fdecec, #331b1e); }
.diff ins::before { content: '+'; color: var(--good); }
.diff del::before { content: '−'; color: var(--bad); }
.diff mark { border-radius: 2px; color: inherit; }
.diff ins mark { background: light-dark(#b4e8c3, #1f5533); }
.diff del mark { background: light-dark(#f8c2c2, #6d2a2f); }
.diff .hunk { background: var(--accent-wash); color: var(--soft); }
`;

/** `+12 −3` */
export function diffCounts(diffs: readonly FileDiff[]): Content {
  const [added, removed] = [countLines(diffs, '+'), countLines(diffs, '-')];
  return [
    added > 0 && markup`<span class="plus">+${added}</span>`,
    removed > 0 && markup`<span class="minus">−${removed}</span>`,
  ];
}

/** `name` heads it. */
export function renderDiff({ lines }: Pick<FileDiff, 'lines'>, name?: Content): Markup {
  const partners = pairUp(lines);
  return markup`<div class="diff">
    ${name && markup`<div class="file">${name}</div>`}
    <pre>${lines.map((line) => renderLine(line, partners.get(line)))}</pre>
  </div>`;
}

function renderLine({ sign, text }: DiffLine, partner: string | undefined): Markup {
  const content = partner === undefined ? text : marked(text, partner);
  if (sign === '+') return markup`<ins>${content}</ins>`;
  if (sign === '-') return markup`<del>${content}</del>`;
  return sign === '@' ? markup`<span class="hunk">${text}</span>` : markup`<span>${text}</span>`;
}

/** Where some lines were replaced by as many others, the text on the other side of each. */
function pairUp(lines: readonly DiffLine[]): Map<DiffLine, string> {
  const partners = new Map<DiffLine, string>();
  const signs = lines.map(({ sign }) => sign).join('');
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (const [offset, before] of lines.slice(index, index + removed.length).entries()) {
      const after = lines[index + removed.length + offset];
      if (after) partners.set(before, after.text).set(after, before.text);
    }
  }
  return partners;
}

/** Marks the words between what the two lines start and end with, unless that is most of the line. */
function marked(text: string, partner: string): Content {
  const wordsOf = (line: string): string[] => line.match(/\w+|./gsu) ?? [];
  const [own, other] = [wordsOf(text), wordsOf(partner)];
  const shorter = Math.min(own.length, other.length);
  let [start, end] = [0, 0];
  while (start < shorter && own[start] === other[start]) start++;
  while (start + end < shorter && own.at(-1 - end) === other.at(-1 - end)) end++;
  const changed = own.slice(start, own.length - end).join('');
  if (changed === '' || changed.length > 0.7 * text.trim().length) return text;
  return [own.slice(0, start).join(''), markup`<mark>${changed}</mark>`, own.slice(own.length - end).join('')];
}
