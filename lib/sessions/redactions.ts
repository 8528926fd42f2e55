import type { AgentTraceEvent } from '../model/event.ts';
import { markedRules } from '../model/marker.ts';

/** How many secrets each rule removed from these events. */
export function countRedactions(events: readonly AgentTraceEvent[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const event of events) {
    for (const rule of markedRules(JSON.stringify(event))) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  }
  return Object.fromEntries([...counts].sort(([, a], [, b]) => b - a));
}
