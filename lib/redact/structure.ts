import type { Guard } from '../model/event.ts';
import { MAX_NESTING } from '../model/limits.ts';
import { markerFor } from '../model/marker.ts';
import { withinLimit, withoutImages } from './content.ts';
import { remembered } from './matching.ts';
import { ruleOf, tellingOf } from './rules/names.ts';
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

const TOO_DEEP = '[omitted: nested too deeply]';

/** Keys whose values say which file a tool used and how, and are no part of the file. */
const ABOUT_THE_CALL = /(?:path|file_?name|^file|^cwd|dir|^glob|_mode)s?$/i;

/** Redacts every string of a JSON value, keys too. A key that names a secret makes its value one. */
export function valueRedactor(redactText: RedactText, allow: readonly string[]): RedactValue {
  const redactKey = remembered((key) => redactText(key));

  const redactString = (text: string, { name, guard }: Position): string => {
    const applies = guard && (text.includes('\n') || !ABOUT_THE_CALL.test(name));
    const redacted = redactText(withoutImages(text), applies ? guard : undefined);
    const telling = text.length <= 8192 && tellingOf(name);
    const isNamed =
      telling &&
      !redacted.includes('[REDACTED:') &&
      isSecretValue(redacted, telling, 'quoted') &&
      !allow.includes(text);
    return isNamed ? markerFor(ruleOf(telling)) : withinLimit(redacted);
  };

  const redactList = (list: readonly unknown[], { name, guard, depth }: Position): unknown[] =>
    list.map((item, i) => {
      // As in ["--password", "…"] and ["X-Api-Key", "…"].
      const before = list[i - 1];
      const isLabel =
        typeof before === 'string' && /^[\w-]{1,60}$/.test(before) && (before.startsWith('-') || list.length === 2);
      return redactValue(item, { name: isLabel && tellingOf(before) ? before : name, guard, depth: depth + 1 });
    });

  const redactObject = (object: Record<string, unknown>, { name, guard, depth }: Position): object => {
    const label = object.name ?? object.key ?? object.Name ?? object.Key ?? object.element ?? name;
    const entries = new Map<string, unknown>();
    for (const [key, value] of Object.entries(object)) {
      const isLabelled = typeof label === 'string' && (key === 'value' || key === 'Value');
      const shown = key.length > 200 ? withinLimit(redactText(key)) : redactKey(key);
      // Two secret keys get one marker, and both values must stay.
      const unique = entries.has(shown) ? `${shown} ${entries.size}` : shown;
      entries.set(unique, redactValue(value, { name: isLabelled ? label : shown, guard, depth: depth + 1 }));
    }
    return Object.fromEntries(entries);
  };

  const redactValue: RedactValue = (value, position) => {
    if (typeof value === 'string') return redactString(value, position);
    if (typeof value === 'number' && value > 999 && tellingOf(position.name) === 'password')
      return markerFor('password');
    if (typeof value !== 'object' || value === null) return value;
    if (position.depth >= MAX_NESTING) return TOO_DEEP;
    return Array.isArray(value)
      ? redactList(value, position)
      : redactObject(value as Record<string, unknown>, position);
  };
  return redactValue;
}
