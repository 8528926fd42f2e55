import { shortened } from '../text/printable.ts';
import { paragraphsOf, quote, QUOTE_LENGTH } from './paragraphs.ts';

/** The start of a list's item, or of a numbered heading: `2.`, `### Option B:`, `**Issue #3 -`. */
const ITEM =
  /^[-#* ]*(?:(?:option|approach|issue|fix|alternative|solution|problem|finding|bug) #?(\d{1,2}|[a-e])\b|\(?(\d{1,2}|[a-e])[.):])/i;
const HEADING = /^#{1,6} /;

/** The words around a number tell "do 2 and 3" from "wait 2 seconds" and "version 3". */
const BEFORE_LABEL = String.raw`^\W*|[,&+#]\s*|\b(?:do|with|for|try|fix|and|or|just|y\w+|ok\w*|implement|address|option|approach|number|item|issue|point)\W+`;
const AFTER_LABEL = String.raw`\s*(?:$|[,&+)!?;:-]|\.(?!\w))|\s+(?:and|or|then|please|pls|first|but|too|for|is|sounds|looks|seems|only|now)\b`;
const LABEL = new RegExp(String.raw`(?<=${BEFORE_LABEL})(\d{1,2}|[a-e])(?=${AFTER_LABEL})`, 'gi');
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];
const ORDINAL = new RegExp(`\\b(${ORDINALS.join('|')})(?: one| option| approach|\\W*$)`, 'gi');

const OFFER = /[?？]|\b(?:let me know|if you(?:'d| would)? (?:like|want)|i (?:can|could|suggest|recommend|propose))\b/i;

/** The items of a reply's list that a prompt picks by number or letter; empty if it picks none. */
export function chosenIn(reply: string, prompt: string): string {
  const labels = new Set([
    ...Array.from(prompt.matchAll(LABEL), ([label]) => label.toLowerCase()),
    ...Array.from(prompt.matchAll(ORDINAL), ([, word = '']) => String(ORDINALS.indexOf(word.toLowerCase()) + 1)),
  ]);
  if (labels.size === 0) return '';
  const paragraphs = paragraphsOf(reply);
  const lines = paragraphs.join('\n\n').split('\n');
  const items = [...labels].map((label) => itemOf(lines, label)).filter(({ length }) => length > 0);
  const chosen = items.map((item) => quote(item, QUOTE_LENGTH / items.length));
  // A short item seldom says what it is a choice about.
  const [lead = ''] = paragraphs;
  const needsLead =
    chosen.length > 0 && chosen.join('').length < QUOTE_LENGTH / 4 && !lead.split('\n').some((line) => ITEM.test(line));
  return [...(needsLead ? [shortened(lead, QUOTE_LENGTH / 3)] : []), ...chosen].join('\n…\n');
}

/** Whether a reply ends by asking something or offering to do it. */
export function endsInOffer(reply: string): boolean {
  return paragraphsOf(reply)
    .slice(-2)
    .some((paragraph) => OFFER.test(paragraph));
}

/** The end of a reply, where it says what it would do, with as much of what leads there as fits. */
export function proposalIn(reply: string): string {
  const paragraphs = paragraphsOf(reply);
  let [start, length] = [paragraphs.length, 0];
  for (const paragraph of paragraphs.toReversed()) {
    if (length > QUOTE_LENGTH / 4 && length + paragraph.length > QUOTE_LENGTH) break;
    length += paragraph.length + 2;
    start--;
  }
  return quote(paragraphs.slice(start));
}

/** A reply may hold several lists. A named option comes before a heading, and a later item before an earlier one. */
function itemOf(lines: readonly string[], label: string): string[] {
  const starts = lines.flatMap((line, index) => {
    const [, named, plain] = ITEM.exec(line) ?? [];
    return (named ?? plain)?.toLowerCase() === label ? { index, rank: named ? 2 : Number(HEADING.test(line)) } : [];
  });
  const start = starts.sort((a, b) => a.rank - b.rank).at(-1);
  if (!start) return [];
  const [first = '', ...rest] = lines.slice(start.index);
  const isSection = start.rank > 0 || first.startsWith('**');
  const end = rest.findIndex((line, index) =>
    isSection
      ? HEADING.test(line) || (ITEM.test(line) && line[0] === first[0])
      : /^\S/.test(line) && (ITEM.test(line) || rest[index - 1] === ''),
  );
  return [first, ...(end < 0 ? rest : rest.slice(0, end))].join('\n').trim().split('\n\n');
}
