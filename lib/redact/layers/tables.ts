import { lineEnd } from '../matching.ts';
import { ruleOf, type SecretKind, secretKindOf } from '../rules/names.ts';
import { isSecretValue } from '../rules/values.ts';
import type { Span } from '../spans.ts';

const LONGEST_HEADER = 500;
const CELLS: readonly (readonly [string, RegExp])[] = [
  ['|', /(?<=^|\|)[^|]*/g],
  ['│', /(?<=^|│)[^│]*/g],
  [',', /(?<=^|,)(?:"[^"]*"|[^,]*)/g],
  [';', /(?<=^|;)[^;]*/g],
  ['\t', /(?<=^|\t)[^\t]*/g],
  ['  ', /\S+(?: \S+)*/g],
];

/**
 * If the secret's name at `index` heads a column, as in CSV, Markdown or the output of a query, finds the secrets below
 * it. Gives the place up to which there is no need to look again.
 */
export function findInColumns(text: string, index: number, found: Span[]): number {
  const start = text.lastIndexOf('\n', index) + 1;
  let end = lineEnd(text, index);
  if (end - start > LONGEST_HEADER || end === text.length) return end;
  const header = text.slice(start, end);
  const isCode = ['=', '(', '{', '}', ': '].some((sign) => header.includes(sign, 12));
  const cell = !isCode && CELLS.find(([delimiter]) => header.trim().includes(delimiter))?.[1];
  if (!cell) return end;
  const titles = Array.from(header.matchAll(cell), ([title]) => title.trim());
  if (titles.filter(Boolean).length < 2 || !titles.slice(1).every((title) => /^[\w "*`.-]{0,40}$/.test(title)))
    return end;
  const columns = titles.map((title) => secretKindOf(title));
  while (end < text.length) {
    const rowStart = end + 1;
    const row = text.slice(rowStart, lineEnd(text, rowStart));
    const cells = Array.from(row.matchAll(cell));
    const isRule = /^[\s\d→]{0,12}[-=+─][-=+|:─┼├┤ \r]*$/.test(row) || /^[|├][-|:─┼┤ \r]+$/.test(row);
    if (cells.length !== columns.length && !isRule) break;
    cells.forEach((each, column) => takeCell(each[0], rowStart + each.index, columns[column], found));
    end = rowStart + row.length;
  }
  return end;
}

/** Finds the secrets in an SQL `INSERT` by the names of their columns. */
export function findInInserts(text: string, found: Span[]): void {
  for (const insert of text.matchAll(
    /\(([\w\s,"`]{1,500})\)\s{0,20}values\s{0,20}((?:\((?:'[^']{0,500}'|\(\)|[^'()]){1,2000}\),?\s{0,20})+)/dgi,
  )) {
    const columns = (insert[1] ?? '').split(',').map((title) => secretKindOf(title.trim()));
    const start = insert.indices?.[2]?.[0] ?? 0;
    let column = 0;
    for (const cell of (insert[2] ?? '').matchAll(/(?:'[^']*')+|(?:\(\)|[^\s,()'])+/g)) {
      if (cell[0].startsWith("'")) takeCell(cell[0], start + cell.index, columns[column], found);
      column = (column + 1) % columns.length;
    }
  }
}

function takeCell(cell: string, cellStart: number, kind: SecretKind | undefined, found: Span[]): void {
  if (!kind) return;
  const value = cell.trim().replace(/^(["'`])(.*)\1$/, '$2');
  const start = cellStart + cell.indexOf(value);
  if (isSecretValue(value, kind, 'loose')) found.push({ start, end: start + value.length, rule: ruleOf(kind) });
}
