import type { Commit } from '../../git/tree.ts';
import { walkHistory } from '../../store/history.ts';
import type { SessionRef, TraceStore } from '../../store/trace-store.ts';

/** How one commit of a session, `tip`, is related to another, `base`. */
export interface Ancestry {
  /** The commits that `tip` has and `base` lacks. */
  readonly commits: readonly Commit[];
  /** `tip` builds on `base`. */
  readonly descends: boolean;
  /** They have a commit in common. */
  readonly isRelated: boolean;
}

export async function ancestryOf(store: TraceStore, tip: SessionRef, base?: SessionRef): Promise<Ancestry> {
  const history = new Map<string, Commit>();
  for await (const commit of walkHistory(store, tip, { stopAt: (oid) => oid === base?.commit })) {
    history.set(commit.oid, commit);
  }
  const all = [...history.values()];
  const descends = base !== undefined && (all.length === 0 || all.some(({ parents }) => parents.includes(base.commit)));
  // Unless the walk reached a root, every path ended at `base`, and `base`'s own history need not be read.
  if (!base || all.every(({ parents }) => parents.length > 0)) return { commits: all, descends, isRelated: descends };
  for await (const { oid } of walkHistory(store, base)) history.delete(oid);
  return { commits: [...history.values()], descends, isRelated: descends || history.size < all.length };
}
