import type { Commit } from '../git/tree.ts';
import { asDamage, Damage } from './damage.ts';
import type { SessionRef, TraceStore } from './trace-store.ts';

export interface WalkOptions {
  /** A commit for which this holds is left out, and its parents are not followed. */
  readonly stopAt?: (oid: string) => boolean;
  /** Hears of damage, which is then not thrown. The walk goes on with the commits that it can still reach. */
  readonly onDamage?: (damage: Damage) => void;
}

export interface WalkedCommit extends Commit {
  readonly oid: string;
}

/** A history may come from anyone, and must not keep a command busy for ever. */
const MAX_COMMITS = 100_000;

/** A session's commits, each once, breadth first from its tip. */
export async function* walkHistory(
  store: TraceStore,
  tip: SessionRef,
  { stopAt, onDamage = fail }: WalkOptions = {},
): AsyncGenerator<WalkedCommit, void> {
  const queue = new Set([tip.commit]);
  for (const oid of queue) {
    if (queue.size > MAX_COMMITS) return onDamage(new Damage(tip, `it has over ${MAX_COMMITS} commits`));
    if (stopAt?.(oid)) continue;
    const commit = await store.commit(tip, oid).catch(asDamage);
    if (commit instanceof Damage) onDamage(commit);
    else {
      for (const parent of commit.parents) queue.add(parent);
      yield { oid, ...commit };
    }
  }
}

function fail(damage: Damage): never {
  throw damage;
}
