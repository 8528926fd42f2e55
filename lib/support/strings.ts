import { isObject } from './json.ts';

/** Whether any string of a JSON value passes the test. Keys count. */
export function someString(value: unknown, test: (text: string) => boolean): boolean {
  if (typeof value === 'string') return test(value);
  if (Array.isArray(value)) return value.some((item) => someString(item, test));
  if (!isObject(value)) return false;
  for (const key in value) if (test(key) || someString(value[key], test)) return true;
  return false;
}

/**
 * A JSON value with each string in it changed; a part in which none changes is shared. `change` is told the string's
 * key, and is given the keys too.
 */
export function mapStrings<Value>(
  value: Value,
  change: (text: string, key: string | undefined) => string,
  key = '',
): Value {
  if (typeof value === 'string') return change(value, key) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change, key)) as Value;
  if (!isObject(value)) return value;
  let copy: Record<string, unknown> | undefined;
  for (const name in value) {
    const renamed = change(name, undefined);
    const child = mapStrings(value[name], change, name);
    if (renamed === name && child === value[name]) continue;
    copy ??= { ...value };
    if (renamed !== name) delete copy[name];
    copy[renamed] = child;
  }
  return (copy ?? value) as Value;
}
