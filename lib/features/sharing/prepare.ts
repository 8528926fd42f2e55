import type { SessionRef, TraceStore } from '../../store/trace-store.ts';
import { commitDraft, noteRewritten } from './draft.ts';
import { planMerge } from './merge.ts';
import { isSkipped, skip, skipFor, unlessDamaged, type Skipped } from './outcome.ts';
import type { Update } from './remote/send.ts';
import { rescan } from './rescan.ts';
import type { Rules } from './text/rules.ts';
import { isForgotten, leadOver, readCommit, readVersion, titleOfVersion, type Version } from './version.ts';

/** What happens to a session on the side that receives it. */
export type Change = 'new' | 'updated' | 'merged' | 'rewritten' | 'forgotten';

export interface Prepared extends Update {
  readonly change: Change;
  readonly title: string;
  /** The rescan found a secret, so the session was scrubbed. */
  readonly redacted: boolean;
}

export interface Preparation {
  readonly store: TraceStore;
  readonly rules: Rules;
  readonly dryRun: boolean;
  /** Collects the sessions that left old text behind here. */
  readonly rewritten: SessionRef[];
}

/**
 * Makes the commit that may take the place of the remote's: it holds all that the remote does, and no secret that
 * today's rules find. Undefined if the remote lacks nothing. `theirs` has been fetched, unless ours is a tombstone.
 */
export async function prepare(
  job: Preparation,
  head: SessionRef,
  remote: SessionRef | undefined,
): Promise<Prepared | Skipped | undefined> {
  const { store } = job;
  const ours = await readVersion(store, head);
  if (isForgotten(ours)) {
    const isThere = remote && (await isTombstoneAt(store, remote));
    return isThere
      ? undefined
      : { session: head, lease: remote?.commit, change: 'forgotten', title: '', redacted: false };
  }
  if (!remote) return scanned(job, ours, undefined, 'new');
  const theirs = await readVersion(store, remote).catch((error: unknown) => skipFor(head, error, "the remote's copy"));
  if (isSkipped(theirs)) return theirs;
  if (isForgotten(theirs))
    return skip(head, 'forgotten', 'it was forgotten on the remote; `libra agent pull` says more');

  const { result, removed } = await planMerge(store, ours, theirs, () => job.rules);
  if (result === 'theirs') return undefined;
  if (result === 'ours') return scanned(job, ours, theirs, 'updated');
  if (job.dryRun) return { ...(await scanned(job, ours, theirs, 'merged')), change: 'merged' };
  const merged = await commitDraft(store, ours, result, job.rules.redactor);
  if (removed) await leftBehind(job, merged, removed);
  return scanned(job, merged, theirs, 'merged');
}

async function scanned(
  job: Preparation,
  ours: Version,
  theirs: Version | undefined,
  change: Change,
): Promise<Prepared> {
  const { store, rules } = job;
  const { commits, descends } = await leadOver(store, ours, theirs);
  const rewrite = await rescan(store, rules, ours, commits, descends ? theirs : undefined);
  const session = rewrite && !job.dryRun ? await commitDraft(store, ours, rewrite.draft, rules.redactor) : ours;
  if (rewrite && !job.dryRun) await leftBehind(job, session, rewrite.removed);
  const lease = rewrite || !descends ? theirs?.commit : undefined;
  const title = rules.redactor.text(titleOfVersion(session));
  return { session, lease, change: lease ? 'rewritten' : change, title, redacted: rewrite !== undefined };
}

async function leftBehind(job: Preparation, session: Version, removed: readonly string[]): Promise<void> {
  job.rewritten.push(session);
  await noteRewritten(job.store, session, removed);
}

/** Whether the commit is here, and is a tombstone that reaches nothing else. */
export async function isTombstoneAt(store: TraceStore, ref: SessionRef): Promise<boolean> {
  const version = await readVersion(store, ref).catch(unlessDamaged);
  if (!version || !isForgotten(version) || version.segments.length > 0) return false;
  return (await readCommit(store, ref, ref.commit)).parents.length === 0;
}
