/** A copy of a JSON value with each string in it changed. */
export function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, child: unknown) =>
    typeof child === 'string' ? change(child) : child,
  ) as Value;
}
