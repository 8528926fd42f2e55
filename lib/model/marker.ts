const MARKER = /\[REDACTED:([a-z0-9-]+)\]/g;

/** What stands in a secret's place. `rule` is in kebab case. */
export function markerFor(rule: string): string {
  return `[REDACTED:${rule}]`;
}

/** The rule of each marker in `text`, in order. */
export function markedRules(text: string): string[] {
  return Array.from(text.matchAll(MARKER), ([, rule = '']) => rule);
}
