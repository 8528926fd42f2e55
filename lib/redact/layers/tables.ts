import { endOf, lineEnd, matchAt } from '../matching.ts';
import { ruleOf, type SecretKind, secretKindOf } from '../rules/names.ts';
import { isPasswordShaped, isSecretValue } from '../rules/values.ts';
import type { Span } from '../spans.ts';

const LONGEST_HEADER = 500;
const COPY = /\(([\w\s,"]{1,500})\) FROM stdin;\r?/g;
const TAB_CELL = /(?<=^|\t)[^\t]*/g;
const CELLS: readonly (readonly [string, RegExp])[] = [
  ['|', /(?<=^|\|)[^|]*/g],
  ['│', /(?<=^|│)[^│]*/g],
  [',', /(?<=^|,)(?:"[^"]*"|[^,]*)/g],
  [';', /(?<=^|;)[^;]*/g],
  ['\t', TAB_CELL],
  ['  ', /\S+(?: \S+)*/g],
];

/**
 * If the secret's name at `index` heads a column, as in CSV, Markdown or the output of a query, finds the secrets below
 * it. Gives the place up to which there is no need to look again.
 */
export function findInColumns(text: string, index: number, found: Span[]): number {
  const start = text.lastIndexOf('\n', index) + 1;
  const end = lineEnd(text, index);
  if (end - start > LONGEST_HEADER || end === text.length) return end;
  const header = text.slice(start, end);
  const isCode = ['=', '(', '{', '}', ': '].some((sign) => header.includes(sign, 12));
  const cell = !isCode && CELLS.find(([delimiter]) => header.trim().includes(delimiter))?.[1];
  if (!cell) return end;
  const titles = Array.from(header.matchAll(cell), ([title]) => title.trim());
  if (titles.filter(Boolean).length < 2 || !titles.slice(1).every((title) => /^[\w "*`.-]{0,40}$/.test(title)))
    return end;
  return findInRows(text, end, cell, titles.map(secretKindOf), found);
}

/** Reads the rows below the line that ends at `headerEnd`, and gives the place where they end. */
function findInRows(
  text: string,
  headerEnd: number,
  cell: RegExp,
  columns: readonly (SecretKind | undefined)[],
  found: Span[],
): number {
  let end = headerEnd;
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

/** Finds the secrets in the rows of an SQL `INSERT` or `COPY`, by the names of their columns or else by their shape. */
export function findInInserts(text: string, found: Span[]): void {
  for (const insert of text.matchAll(
    /(?:\(([\w\s,"`[\]]{1,500})\)|into [\w"`.]{1,80})\s{0,20}values\s{0,20}((?:\((?:'[^']{0,500}'|\(\)|[^'()]){1,2000}\),?\s{0,20})+)/dgi,
  )) {
    const columns = columnsOf(insert[1] ?? '');
    const start = insert.indices?.[2]?.[0] ?? 0;
    let column = 0;
    for (const { 0: cell, index } of (insert[2] ?? '').matchAll(/(?:'[^']*')+|(?:\(\)|[^\s,()'])+/g)) {
      const isShaped = insert[1] === undefined && /[!@#$%&*]/.test(cell) && isPasswordShaped(cell.slice(1, -1));
      if (cell.startsWith("'")) takeCell(cell, start + index, isShaped ? 'password' : columns[column], found);
      column = (column + 1) % columns.length;
    }
  }
  let copy = matchAt(COPY, text, 0);
  while (copy) copy = matchAt(COPY, text, findInRows(text, endOf(copy), TAB_CELL, columnsOf(copy[1] ?? ''), found));
}

function columnsOf(list: string): (SecretKind | undefined)[] {
  return list.split(',').map((title) => secretKindOf(title.trim()));
}

function takeCell(cell: string, cellStart: number, kind: SecretKind | undefined, found: Span[]): void {
  if (!kind) return;
  const value = cell.trim().replace(/^(["'`])(.*)\1$/, '$2');
  const start = cellStart + cell.indexOf(value);
  if (isSecretValue(value, kind, 'loose')) found.push({ start, end: start + value.length, rule: ruleOf(kind) });
}
