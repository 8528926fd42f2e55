import type { SessionEvent } from '../../model/timeline.ts';
import { decodePath, coveredBy } from '../byte-paths.ts';
import type { Snapshot } from '../scan/snapshot.ts';
import type { FileDifference } from '../scan/file-tree.ts';

export interface TurnChange extends FileDifference {
  /** Both sides are known to be as the turn found and left them. */
  readonly exact: boolean;
}

/** A tool's hook runs in the background, and may start after the tool has. */
const HOOK_LAG_MS = 250;

/** What differs between a turn's two snapshots. A file that was only ignored or unignored is left out. */
export function changesBetween(before: Snapshot, after: Snapshot): TurnChange[] {
  const [wasOutside, isOutside] = [coveredBy(before.outside), coveredBy(after.outside)];
  const late = new Set([...before.late, ...after.late]);
  return before.tree
    .differencesTo(after.tree)
    .filter(({ path, from, to }) => (from || !wasOutside(path)) && (to || !isOutside(path)))
    .map((difference) => ({ ...difference, exact: !late.has(difference.path) }));
}

/** The files that a turn found and then had git ignore, as it found them. No snapshot says how it left them. */
export function ignoredBetween(before: Snapshot, after: Snapshot): FileDifference[] {
  const isOutside = coveredBy(after.outside);
  return before.tree.differencesTo(after.tree).filter(({ path, to }) => !to && isOutside(path));
}

/**
 * For snapshots that span more than the turn, or another session's work too: keeps the files that one of the turn's
 * tool calls named, or that last changed while one ran. If no call was recorded, every change is kept as inexact.
 */
export function narrowToToolCalls(changes: readonly TurnChange[], events: readonly SessionEvent[]): TurnChange[] {
  const calls = events.filter(({ kind }) => kind === 'tool-use');
  if (calls.length === 0) return changes.map((change) => ({ ...change, exact: false }));
  const named = new Set(calls.flatMap(({ files = [] }) => files));
  const spans = calls.map(({ at, ended_at, files }) => ({
    files,
    start: Date.parse(at) - HOOK_LAG_MS,
    end: ended_at === undefined ? Infinity : Date.parse(ended_at) + 1,
  }));
  return changes.flatMap((change) => {
    const name = decodePath(change.path);
    // A call that names its files touches no others. A deleted file has no time.
    const possible = spans.filter(({ files }) => !files || files.includes(name));
    const changedAt = change.to?.ctime;
    if (changedAt !== undefined && possible.some(({ start, end }) => start <= changedAt && changedAt <= end))
      return change;
    if (named.has(name)) return { ...change, exact: change.exact && changedAt === undefined };
    return changedAt === undefined && possible.length > 0 ? { ...change, exact: false } : [];
  });
}
