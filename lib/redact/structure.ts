import type { Guard } from '../model/event.ts';
import { MAX_NESTING } from '../model/limits.ts';
import { markerFor } from '../model/marker.ts';
import { withinLimit, withoutImages } from './content.ts';
import { remembered } from './matching.ts';
import { isPlainField, kindOfSiblings } from './rules/labels.ts';
import { ruleOf, secretKindOf } from './rules/names.ts';
import { isSecretValue } from './rules/values.ts';
import type { RedactText } from './text.ts';

/** Where a value stands in a structure. */
export interface Position {
  /** The key, flag or sibling that names the value. */
  readonly name: string;
  readonly guard?: Guard;
  readonly depth: number;
}

export type RedactValue = (value: unknown, position: Position) => unknown;

const MAX_ARGUMENTS = 200;
const TOO_DEEP = '[omitted: nested too deeply]';

/** Keys whose values say which file a tool used and how, and are no part of the file. */
export const ABOUT_THE_CALL = /(?:path|file_?name|^file|^cwd|dir|^glob|_mode)s?$/i;

/** Redacts every string of a JSON value, keys too. A key that names a secret makes its value one. */
export function valueRedactor(
  redactText: RedactText,
  allow: readonly string[],
  onSecret: (value: string) => void,
): RedactValue {
  const isHarmless = remembered((text) => redactText(text) === text);
  // Keys, and the names of models, tools and branches, come again in every record.
  const redactPlain = (text: string): string => (text.length <= 40 && isHarmless(text) ? text : redactText(text));

  const redactString = (text: string, { name, guard }: Position): string => {
    const applies = guard && (text.includes('\n') || !ABOUT_THE_CALL.test(name));
    const redacted = applies ? redactText(withoutImages(text), guard) : redactPlain(withoutImages(text));
    const kind = text.length <= 8192 && secretKindOf(name);
    const isNamed =
      kind && !redacted.includes('[REDACTED:') && isSecretValue(redacted, kind, 'quoted') && !allow.includes(text);
    if (isNamed) onSecret(text);
    return isNamed ? markerFor(ruleOf(kind)) : withinLimit(redacted);
  };

  /** A list of arguments is also read as a command line, where a flag or a position may give a secret away. */
  const redactArguments = (list: readonly unknown[]): readonly unknown[] => {
    const isCommand = list.length <= MAX_ARGUMENTS && list.some((item) => isWord(item) && item.startsWith('-'));
    if (!isCommand) return list;
    const words = redactText(list.map((item) => (isWord(item) ? item : '_')).join(' ')).split(' ');
    return words.length === list.length ? list.map((item, i) => (isWord(item) ? words[i] : item)) : list;
  };

  const redactList = (list: readonly unknown[], { name, guard, depth }: Position): unknown[] =>
    redactArguments(list).map((item, i) => {
      // As in ["--password", "…"] and ["X-Api-Key", "…"].
      const before = list[i - 1];
      const isLabel =
        typeof before === 'string' && /^[\w-]{1,60}$/.test(before) && (before.startsWith('-') || list.length === 2);
      const isNamed = isLabel && secretKindOf(before) && !(typeof item === 'string' && item.startsWith('--'));
      return redactValue(item, { name: isNamed ? before : name, guard, depth: depth + 1 });
    });

  const redactObject = (object: Record<string, unknown>, { name, guard, depth }: Position): object => {
    const redacted: Record<string, unknown> = {};
    let clashes = 0;
    for (const key of Object.keys(object)) {
      const shown = withinLimit(redactPlain(key));
      const label = isPlainField(key) ? labelOf(key, object, name) : undefined;
      const value = redactValue(object[key], { name: label ?? shown, guard, depth: depth + 1 });
      // Two keys can be redacted to the same marker, and neither value may overwrite the other.
      if (Object.hasOwn(redacted, shown)) redacted[`${shown} ${++clashes}`] = value;
      else if (shown === '__proto__') Object.defineProperty(redacted, shown, { value, enumerable: true });
      else redacted[shown] = value;
    }
    return redacted;
  };

  const redactValue: RedactValue = (value, position) => {
    if (typeof value === 'string') return redactString(value, position);
    if (
      typeof value === 'number' &&
      value > 999 &&
      position.name !== 'pass' &&
      secretKindOf(position.name) === 'password'
    )
      return markerFor('password');
    if (typeof value !== 'object' || value === null) return value;
    if (position.depth >= MAX_NESTING) return TOO_DEEP;
    return Array.isArray(value)
      ? redactList(value, position)
      : redactObject(value as Record<string, unknown>, position);
  };
  return redactValue;
}

function isWord(item: unknown): item is string {
  return typeof item === 'string' && item.length <= 1000 && !/\s/.test(item);
}

/** A name of each kind, for a value whose kind comes from other fields. */
const NAME_OF_KIND = { password: 'password', secret: 'secret', token: 'token', key: 'some_key', hint: 'key' };

/** What names a field such as `value`: the other fields of its object, or else the name of the object. */
function labelOf(key: string, object: Record<string, unknown>, name: string): string | undefined {
  const kind = kindOfSiblings(key, Object.entries(object));
  if (kind) return NAME_OF_KIND[kind];
  return /^[vV]alue$/.test(key) ? name : undefined;
}
