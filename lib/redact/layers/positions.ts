import { lazy, matchAt } from '../matching.ts';
import type { Telling } from '../rules/names.ts';
import { places } from '../rules/places.ts';
import { isSecretValue, isStandIn } from '../rules/values.ts';
import type { Span } from '../spans.ts';

interface Rule {
  readonly rule: string;
  readonly telling: Telling;
  readonly pattern: () => RegExp;
}

const index = lazy(() => {
  const rules = new Map<string, Rule[]>();
  for (const [rule, telling, triggers, source] of places()) {
    const entry = { rule, telling, pattern: lazy(() => new RegExp(source, 'dmy')) };
    for (const trigger of triggers.split('|')) rules.set(trigger, [...(rules.get(trigger) ?? []), entry]);
  }
  const source = [...rules.keys()].sort((a, b) => b.length - a.length).join('|');
  return { rules, triggers: new RegExp(source.replace(/[$(.*{}]/g, '\\$&'), 'g') };
});

/** Finds secrets by where they stand in an address, a header, a command line or a credential file. */
export function findByPosition(text: string, found: Span[]): void {
  const { rules, triggers } = index();
  for (let hit = matchAt(triggers, text, 0); hit; hit = matchAt(triggers, text, hit.index + 1)) {
    for (const { rule, telling, pattern } of rules.get(hit[0]) ?? []) {
      const [start, end] = matchAt(pattern(), text, hit.index)?.indices?.slice(1).findLast(Boolean) ?? [0, 0];
      if (end > start && isSecret(text.slice(start, end), telling, rule)) found.push({ start, end, rule });
    }
  }
}

function isSecret(value: string, telling: Telling, rule: string): boolean {
  if (rule !== 'url-password') return isSecretValue(value, telling, 'quoted');
  return !isStandIn(value) && !/^(?:\w{0,10}_)?(?:pass(?:word|wd)?|pwd?|secret|token|x-oauth-basic|x)$/i.test(value);
}
