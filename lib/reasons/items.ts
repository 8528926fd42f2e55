/** One entry of a list in a reply. */
export interface Item {
  /** Its number or letter, in lower case. A bullet has none. */
  readonly label?: string;
  /** From 1. */
  readonly place: number;
  /** Its first line. */
  readonly title: string;
  readonly paragraphs: readonly string[];
}

const NOUN = '(?:option|approach|issue|fix|alternative|solution|problem|finding|bug|opción|opção|方案|选项|案)';
const LABEL = String.raw`(\d{1,2}|[a-e])`;

/** The start of an item: `### Option B:` and `**Issue #3 -` are named; `2.`, `**B** —` and `| 2 |` are plain. */
const ITEM = new RegExp(String.raw`^[-#*| ]*(?:${NOUN} ?#?${LABEL}\b|\(?${LABEL}(?:[.):、]|\*\*| \|))`, 'i');
const BULLET = /^[-*•] /;
const HEADING = /^#{1,6} /;

/**
 * The items of a reply's lists. The one that a choice most likely means comes last: a named option after a heading, a
 * heading after a plain item, and otherwise in the order of the text. Bullets count only if nothing has a label.
 */
export function itemsIn(paragraphs: readonly string[]): Item[] {
  const lines = paragraphs.join('\n\n').split('\n');
  const labelled = lines.flatMap((title, index) => {
    const [, named, plain] = ITEM.exec(title) ?? [];
    const label = (named ?? plain)?.toLowerCase();
    if (label === undefined) return [];
    const rank = named ? 2 : Number(HEADING.test(title));
    const body = bodyOf(title, lines.slice(index + 1), rank > 0 || title.startsWith('**'));
    return { rank, label, place: Number(label) || 'abcde'.indexOf(label) + 1, title, paragraphs: body };
  });
  return labelled.length > 0 ? labelled.sort((a, b) => a.rank - b.rank) : lastBullets(paragraphs);
}

export function hasItem(paragraph: string): boolean {
  return paragraph.split('\n').some((line) => ITEM.test(line) || BULLET.test(line));
}

/** A section runs to the next of its kind. Any other item ends at the first paragraph that is not indented under it. */
function bodyOf(title: string, rest: readonly string[], isSection: boolean): string[] {
  const end = rest.findIndex((line, index) =>
    isSection
      ? HEADING.test(line) || (ITEM.test(line) && line[0] === title[0])
      : /^\S/.test(line) && (ITEM.test(line) || rest[index - 1] === ''),
  );
  return [title, ...(end < 0 ? rest : rest.slice(0, end))].join('\n').trim().split('\n\n');
}

function lastBullets(paragraphs: readonly string[]): Item[] {
  return (paragraphs.findLast(hasItem) ?? '')
    .split(/\n(?=\S)/)
    .filter((text) => BULLET.test(text))
    .map((text, index) => ({ place: index + 1, title: text.split('\n', 1)[0] ?? '', paragraphs: [text] }));
}
