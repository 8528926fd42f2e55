import type { Manifest, SessionRef, TraceStore } from '../../store/trace-store.ts';
import { commitPlanned } from '../../capture/planned-commit.ts';
import { readProgress } from '../../capture/progress.ts';
import { isRedactedBy } from '../../capture/redaction-note.ts';
import { noteRewritten } from './rewritten.ts';
import { planMerge } from './merge.ts';
import { isSkipped, skip, skipFor, unlessDamaged, type Skipped } from './outcome.ts';
import type { RefUpdate } from './remote/send.ts';
import { rescan, type ScanContext } from './rescan.ts';
import type { ScrubbedRelatives } from './scrubbed-relatives.ts';
import { ancestryOf } from './ancestry.ts';
import { isForgotten, titleIn } from './manifest.ts';

/** What happens to a session on the side that receives it. */
export type Change = 'new' | 'updated' | 'merged' | 'rewritten' | 'forgotten';

export interface PreparedPush extends RefUpdate {
  readonly change: Change;
  readonly title: string;
  /** The rescan found a secret, so the session was scrubbed. */
  readonly redacted: boolean;
}

export interface PrepareContext extends ScanContext {
  /** Collects the sessions that were rewritten here, whose old text must then be dropped. */
  readonly rewritten: SessionRef[];
  readonly relativesOf: ScrubbedRelatives;
}

/**
 * Makes the commit that may take the place of the remote's: it holds all that the remote does, and no secret that
 * today's rules find. Undefined if the remote lacks nothing. `remote` has been fetched, unless ours is a tombstone.
 */
export async function prepare(
  job: PrepareContext,
  head: SessionRef,
  remote: SessionRef | undefined,
): Promise<PreparedPush | Skipped | undefined> {
  const { store } = job;
  const ours = await store.manifest(head);
  if (isForgotten(ours)) {
    const isThere = remote && (await isTombstoneAt(store, remote));
    return isThere
      ? undefined
      : { session: head, lease: remote?.commit, change: 'forgotten', title: '', redacted: false };
  }
  if (!remote) return scanForPush(job, ours, undefined, 'new');
  const theirs = await store.manifest(remote).catch((error: unknown) => skipFor(head, error, "the remote's copy"));
  if (isSkipped(theirs)) return theirs;
  if (isForgotten(theirs)) return skip(head, 'forgotten', 'it was forgotten on the remote; `libra pull` says more');

  const { result, removed } = await planMerge(store, ours, theirs, () => job.rules);
  if (result === 'theirs') return undefined;
  if (result === 'ours') return scanForPush(job, ours, theirs, 'updated');
  if (job.dryRun) return { ...(await scanForPush(job, ours, theirs, 'merged')), change: 'merged' };
  const merged = await commitPlanned(store, ours, result, job.rules.redactor);
  if (removed) await recordRewrite(job, merged, removed);
  return scanForPush(job, merged, theirs, 'merged');
}

async function scanForPush(
  job: PrepareContext,
  ours: Manifest,
  theirs: Manifest | undefined,
  change: Change,
): Promise<PreparedPush> {
  const { store, rules } = job;
  const { commits, descends } = await ancestryOf(store, ours, theirs);
  const isRedacted = isRedactedBy(rules.redactor, ours, readProgress(store.repository, ours)?.redacted);
  const relatives = job.relativesOf(ours.summary);
  const trusted = isRedacted && relatives.length === 0 ? ours.segments : descends ? theirs?.segments : [];
  const rewrite = await rescan(job, ours, commits, new Set(trusted), relatives);
  const session = rewrite && !job.dryRun ? await commitPlanned(store, ours, rewrite.commit, rules.redactor) : ours;
  if (rewrite && !job.dryRun) await recordRewrite(job, session, rewrite.removed);
  const lease = rewrite || !descends ? theirs?.commit : undefined;
  const title = rules.redactor.text(titleIn(session));
  return { session, lease, change: lease ? 'rewritten' : change, title, redacted: rewrite !== undefined };
}

async function recordRewrite(job: PrepareContext, session: Manifest, removed: readonly string[]): Promise<void> {
  job.rewritten.push(session);
  await noteRewritten(job.store, session, removed);
}

/** Whether the commit is here, and is a tombstone that reaches nothing else. */
export async function isTombstoneAt(store: TraceStore, ref: SessionRef): Promise<boolean> {
  const version = await store.manifest(ref).catch(unlessDamaged);
  if (!version || !isForgotten(version) || version.segments.length > 0) return false;
  return (await store.commit(ref, ref.commit)).parents.length === 0;
}
