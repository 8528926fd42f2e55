import { createContext, Script } from 'node:vm';
import { isObject } from '../support/json.ts';
import { lazy } from './matching.ts';
import type { Layer, Span } from './spans.ts';

/** The most time that a pattern can save up, and what it starts with. */
const RESERVE_MS = 300;
/** What a pattern earns for each text. A sound one needs about a hundredth of it. */
const shareOf = (text: string): number => 5 + text.length / 1000;
/** A deadline starts a thread, which costs more than a search of this many steps usually does. */
const FEW_STEPS = 1e6;
/** In milliseconds. `performance` would load a module that a hook otherwise does without. */
const now = (): number => process.uptime() * 1000;

/**
 * Finds the matches of a user's pattern, in time that grows with the text and no faster. Any part of a text on which
 * the pattern runs out of time may be a secret, so all of it goes, after a call of `onSlow`.
 */
export function patternLayer(source: string, onSlow: (source: string) => void): Layer {
  const pattern = new RegExp(source, 'dgm');
  const stepsFor = worstCase(source);
  let reserve = RESERVE_MS;
  const searchInTime = (text: string): Span[] | undefined => {
    const [allowed, start] = [reserve + shareOf(text), now()];
    const spans = withDeadline(allowed, () => search(pattern, text));
    reserve = Math.max(0, Math.min(RESERVE_MS, allowed - (now() - start)));
    return spans;
  };
  return (text, found) => {
    const spans = stepsFor(text.length) <= FEW_STEPS ? search(pattern, text) : searchInTime(text);
    if (!spans) onSlow(source);
    for (const span of spans ?? [{ start: 0, end: text.length, rule: 'slow-pattern' }]) found.push(span);
  };
}

function search(pattern: RegExp, text: string): Span[] {
  const spans: Span[] = [];
  for (const { indices } of text.matchAll(pattern)) {
    const [start, end] = indices?.groups?.secret ?? indices?.[0] ?? [0, 0];
    if (end > start) spans.push({ start, end, rule: 'custom' });
  }
  return spans;
}

/** An upper bound on the steps of a backtracking search: at each start, every combination of the pattern's choices. */
function worstCase(source: string): (length: number) => number {
  const syntax = source.replaceAll(/\\[^k1-9]|\[(?:\\[^]|[^\]\\])*\]/g, 'x');
  if (/\)[*+{]/.test(syntax)) return () => Infinity;
  const repeats = syntax.match(/[*+\\]|\{\d+,/g)?.length ?? 0;
  const forks = syntax.match(/\||(?<!\()\?/g)?.length ?? 0;
  return (length) => (length + 1) ** (repeats + 1) * 2 ** forks;
}

const runner = lazy(() => ({ script: new Script('work()'), context: createContext() }));

/** Undefined if `work` takes longer than `ms`. Time in which a busy machine did not run this process is given again. */
function withDeadline<Result>(ms: number, work: () => Result): Result | undefined {
  const { script, context } = runner();
  let result: Result | undefined;
  context.work = () => (result = work());
  const before = process.cpuUsage();
  for (let timeout = Math.ceil(ms); ; timeout *= 2) {
    try {
      script.runInContext(context, { timeout });
      return result;
    } catch (error) {
      // A search that backtracks too deeply overflows its stack.
      if (error instanceof RangeError) return undefined;
      // This error is made in the other context, where `Error` is another class.
      if (!isObject(error) || error.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      const { user, system } = process.cpuUsage(before);
      if (result !== undefined || (user + system) / 1000 > ms / 2) return result;
    }
  }
}
