import { catchUp } from '../../capture/catch-up.ts';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { sessionsNamed } from '../../sessions/naming.ts';
import { scrubSnapshots, type ScrubbedSnapshots } from '../../snapshots/scrub.ts';
import { tidy } from '../../store/tidy.ts';
import { TraceStore, type SessionRef } from '../../store/trace-store.ts';
import { commitPlanned } from '../../capture/planned-commit.ts';
import { noteRewritten } from './rewritten.ts';
import { dropOldText } from './old-text.ts';
import { mapSessions, retryIfMoved, isSkipped, skipFor, type Skipped } from './outcome.ts';
import { rescan, type ScanContext } from './rescan.ts';
import { RedactionRules } from './text/rules.ts';
import { ancestryOf } from './ancestry.ts';
import { isForgotten, titleIn } from './manifest.ts';

export interface ScrubOptions {
  readonly ids?: readonly string[];
  readonly dryRun?: boolean;
  readonly onProgress?: (message: string) => void;
}

export interface Scrubbed extends SessionKey {
  readonly title: string;
  /** How many records lost something. */
  readonly records: number;
}

export interface ScrubResult {
  readonly dry_run: boolean;
  readonly scanned: number;
  readonly sessions: Scrubbed[];
  readonly skipped: Skipped[];
  /** Null if this clone has no snapshots. */
  readonly snapshots: ScrubbedSnapshots | null;
}

/** Rewrites each stored session in which today's rules find a secret, as a new generation with no history. */
export async function scrub(repository: Repository, options: ScrubOptions = {}): Promise<ScrubResult> {
  const { ids = [], dryRun = false } = options;
  const rules = RedactionRules.of(repository);
  using store = new TraceStore(repository);
  await catchUp(store, { wait: true });
  const refs = await store.refs();
  const chosen = ids.length > 0 ? sessionsNamed(refs, ids) : refs;
  const removed = new Set<string>();
  let done = 0;
  const outcomes = await mapSessions(chosen, (ref) => {
    options.onProgress?.(`Scanning ${++done} of ${chosen.length} sessions`);
    const work = async (head?: SessionRef): Promise<Scrubbed | undefined> =>
      head && scrubOne({ store, rules, dryRun }, head, removed);
    return retryIfMoved(store, ref, ref, work).catch((error: unknown) => skipFor(ref, error));
  });
  const sessions = outcomes.filter((outcome): outcome is Scrubbed => outcome !== undefined && !isSkipped(outcome));
  if (!dryRun) {
    await dropOldText(repository, sessions);
    await tidy(store);
  }
  const snapshots = await scrubSnapshots(repository, [...removed], dryRun);
  return { dry_run: dryRun, scanned: chosen.length, sessions, skipped: outcomes.filter(isSkipped), snapshots };
}

/** Adds the values that it takes out to `removed`. */
async function scrubOne(job: ScanContext, head: SessionRef, removed: Set<string>): Promise<Scrubbed | undefined> {
  const { store, rules, dryRun } = job;
  const manifest = await store.manifest(head);
  if (isForgotten(manifest)) return undefined;
  const rewrite = await rescan(job, manifest, (await ancestryOf(store, manifest)).commits);
  if (!rewrite) return undefined;
  for (const value of rewrite.removed) removed.add(value);
  const rewritten = dryRun ? manifest : await commitPlanned(store, manifest, rewrite.commit, rules.redactor);
  if (!dryRun) await noteRewritten(store, manifest, rewrite.removed);
  return {
    id: head.id,
    agent: head.agent,
    title: rules.redactor.text(titleIn(rewritten)),
    records: rewrite.records,
  };
}
