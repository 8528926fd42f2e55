import { isObject } from './json.ts';

/** Whether any string of a JSON value passes the test. Keys count. */
export function someString(value: unknown, test: (text: string) => boolean): boolean {
  if (typeof value === 'string') return test(value);
  if (Array.isArray(value)) return value.some((item) => someString(item, test));
  if (!isObject(value)) return false;
  for (const key in value) if (test(key) || someString(value[key], test)) return true;
  return false;
}

/** A copy of a JSON value with each string in it changed. `change` is told the string's key, and is given keys too. */
export function mapStrings<Value>(
  value: Value,
  change: (text: string, key: string | undefined) => string,
  key = '',
): Value {
  if (typeof value === 'string') return change(value, key) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change, key)) as Value;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([name, child]) => [
    change(name, undefined),
    mapStrings(child, change, name),
  ]);
  return Object.fromEntries(entries) as Value;
}
