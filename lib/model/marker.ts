const MARKER = /\[REDACTED:([a-z0-9-]+)\]/g;

/** What stands in a secret's place. `rule` is in kebab case. */
export function markerFor(rule: string): string {
  return `[REDACTED:${rule}]`;
}

/** The rule of each marker in `text`, in order. */
export function markedRules(text: string): string[] {
  // Few texts have one, and `matchAll` copies its pattern before it looks.
  if (!text.includes('[REDACTED:')) return [];
  return Array.from(text.matchAll(MARKER), ([, rule = '']) => rule);
}

/** The text before, between and after the markers. */
export function splitAtMarkers(text: string): string[] {
  return text.split(MARKER).filter((_, index) => index % 2 === 0);
}
