import { endOf, GUTTER, lazy, lineBefore } from '../matching.ts';
import { isPlainField, kindOfSiblings } from '../rules/labels.ts';
import { ruleOf } from '../rules/names.ts';
import { isSecretValue } from '../rules/values.ts';
import type { Span } from '../spans.ts';
import { endOfSecret, readReplacement, readValue } from './read-value.ts';

const REACH = 400;
const PLAIN_FIELD = /(?<![\w.-])(\w{0,12}[vV]alue|text)["']? {0,20}(?:=>|[:=]) {0,4}/g;
const FIELD = /(?<!\w)(\w{1,30})["']? {0,20}(?:=>|[:=]) {0,4}(?:"([^"\n]*)"|'([^'\n]*)'|([^\s,}]+))/g;

const lineShapes = lazy(() => ({
  field: /\w["']? *[:=] *\S/,
  item: new RegExp(String.raw`^${GUTTER} *- `),
}));

/** Finds a field such as `value` that holds a secret, as another field of the same record says. */
export function findInRecords(text: string, found: Span[]): void {
  for (const field of text.matchAll(PLAIN_FIELD)) {
    const key = field[1] ?? '';
    const value = isPlainField(key) && readValue(text, endOf(field), 'variable');
    if (!value || value.text.length < 4) continue;
    const end = endOfSecret(text, value);
    const record = recordAround(
      text.slice(Math.max(0, field.index - REACH), field.index),
      text.slice(end, end + REACH),
    );
    const siblings = Array.from(
      record.matchAll(FIELD),
      (each) => [each[1] ?? '', each[2] ?? each[3] ?? each[4]] as const,
    );
    // Stores of secrets answer with a record that has no other field.
    const kind = /^\{\W*$/.test(record) ? 'hint' : kindOfSiblings(key, siblings);
    if (!kind) continue;
    for (const side of [value, readReplacement(text, end)]) {
      if (side && isSecretValue(side.text, kind, side.quoted ? 'quoted' : 'line'))
        found.push({ start: side.start, end: endOfSecret(text, side), rule: ruleOf(kind) });
    }
  }
}

/** The other fields of a record, given the text on the two sides of one: within a tag or braces, or on lines near it. */
function recordAround(before: string, after: string): string {
  const line = lineBefore(before, before.length, REACH);
  // Text with escaped line breaks is read once it is decoded.
  if (line.includes('\\n')) return '';
  if (line.lastIndexOf('<') > line.lastIndexOf('>'))
    return `${line.slice(line.lastIndexOf('<'))}\n${after.split('>', 1)[0]}`;
  const [head = '', tail = ''] = [before, after.slice(1)].map((part) => part.replaceAll(/\{[^{}]*\}/g, '0'));
  const opening = head.lastIndexOf('{');
  if (opening > head.lastIndexOf('}') && !/\s- \w+:/.test(head.slice(opening)))
    return `${head.slice(opening)}\n${tail.split('}', 1)[0]}`;
  const { field, item } = lineShapes();
  const lines = [line];
  for (const above of before.split('\n').slice(0, -1).toReversed()) {
    if (item.test(lines.at(-1) ?? '') || !isSibling(above)) break;
    lines.push(above);
  }
  const [rest = '', ...others] = after.split('\n');
  for (const below of others) {
    if (item.test(below) || !isSibling(below)) break;
    lines.push(below);
  }
  return [...lines, rest.slice(1)].join('\n');

  function isSibling(other: string): boolean {
    return field.test(other) && !/[vV]alue["']? *[:=]|[{}]/.test(other);
  }
}
