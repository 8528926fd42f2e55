import type { SessionEvent } from '../../model/timeline.ts';
import { textOf, within } from '../names.ts';
import type { Snapshot } from '../scan/snapshot.ts';
import type { Difference } from '../scan/tree.ts';

export interface TurnChange extends Difference {
  /** Both sides are known to be as the turn found and left them. */
  readonly exact: boolean;
}

/** A tool's hook runs in the background, and may start after the tool has. */
const HOOK_LAG_MS = 250;

/** What differs between a turn's two snapshots. A file that only came into or went out of `.gitignore` does not. */
export function changesBetween(before: Snapshot, after: Snapshot): TurnChange[] {
  const [wasOutside, isOutside] = [within(before.outside), within(after.outside)];
  const late = new Set([...before.late, ...after.late]);
  return before.tree
    .differencesTo(after.tree)
    .filter(({ path, from, to }) => (from || !wasOutside(path)) && (to || !isOutside(path)))
    .map((difference) => ({ ...difference, exact: !late.has(difference.path) }));
}

/**
 * For snapshots that span more than the turn, or another session's work too: keeps the files that one of the turn's
 * tool calls named, or that last changed while one ran. With no calls to go by, every change is only possible.
 */
export function byToolCalls(changes: readonly TurnChange[], events: readonly SessionEvent[]): TurnChange[] {
  const calls = events.filter(({ kind }) => kind === 'tool-use');
  if (calls.length === 0) return changes.map((change) => ({ ...change, exact: false }));
  const named = new Set(calls.flatMap(({ files = [] }) => files));
  const spans = calls.map(({ at, ended_at, files }) => ({
    files,
    start: Date.parse(at) - HOOK_LAG_MS,
    end: ended_at === undefined ? Infinity : Date.parse(ended_at) + 1,
  }));
  return changes.flatMap((change) => {
    const name = textOf(change.path);
    // A call that names its files touches no others. A deleted file has no time.
    const possible = spans.filter(({ files }) => !files || files.includes(name));
    const changedAt = change.to?.ctime;
    if (changedAt !== undefined && possible.some(({ start, end }) => start <= changedAt && changedAt <= end))
      return change;
    if (named.has(name)) return { ...change, exact: change.exact && changedAt === undefined };
    return changedAt === undefined && possible.length > 0 ? { ...change, exact: false } : [];
  });
}
