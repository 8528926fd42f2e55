import type { Repository } from '../../git/repository.ts';
import { SessionListing } from '../../sessions/listing.ts';
import { readAutoPush, readPushFailure, type AutoPush, type PushFailure } from '../../store/auto-push.ts';
import { stemOf } from '../../store/layout.ts';
import { listPrivate } from '../../store/private.ts';
import { heldAnywhere } from '../../store/shared.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { failed, passed, type Check } from './checks/check.ts';

export interface SharingStatus {
  /** How many sessions, private ones aside, no remote is known to hold as they are here. */
  readonly unpushed: number;
  /** How many are marked private. Forgotten ones keep their marks, but do not count. */
  readonly private: number;
  /** Null while automatic pushes are off. */
  readonly auto: Omit<AutoPush, 'git_dir'> | null;
  readonly failure: PushFailure | null;
}

/** It goes by what the last push or pull saw, and so needs no network and reads only private sessions' summaries. */
export async function sharingStatus(store: TraceStore): Promise<SharingStatus> {
  const { repository } = store;
  const [held, marked] = [heldAnywhere(repository), new Set(listPrivate(repository).map(stemOf))];
  const counts = { unpushed: 0, private: 0 };
  for (const [stem, session] of (await SessionListing.read(store)).all) {
    const isUnpushed = !held(session).includes(session.commit ?? '');
    if (!marked.has(stem)) counts.unpushed += Number(isUnpushed);
    else if (!(await store.isForgotten(session))) counts.private += 1;
    // A private session's tombstone goes only to a remote that holds the session.
    else if (isUnpushed && held(session).length > 0) counts.unpushed += 1;
  }
  const agreed = readAutoPush(repository);
  const auto = agreed ? { remote: agreed.remote, urls: agreed.urls, since: agreed.since } : null;
  return { ...counts, auto, failure: readPushFailure(repository) ?? null };
}

export function checkAutoPush(repository: Repository): Check[] {
  const [agreed, failure] = [readAutoPush(repository), readPushFailure(repository)];
  if (failure) return [failed('push', `the automatic push at ${failure.at} failed: ${failure.message}`, failure.hint)];
  return agreed ? [passed('push', `new sessions go to ${agreed.remote}`)] : [];
}
