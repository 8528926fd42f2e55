import { swapRef } from '../../git/write.ts';
import { listJournal } from '../../store/journal-reader.ts';
import { refOf } from '../../store/layout.ts';
import type { HeldCommits } from '../../store/shared.ts';
import type { Manifest, SessionRef, TraceStore } from '../../store/trace-store.ts';
import { commitPlanned } from '../../capture/planned-commit.ts';
import { noteRewritten } from './rewritten.ts';
import { commitTombstone } from './erase.ts';
import { rememberEvents } from './forgotten-forks.ts';
import { planMerge } from './merge.ts';
import { isTombstoneAt, type Change } from './prepare.ts';
import type { RedactionRules } from './text/rules.ts';
import { countUnpushed } from './unpushed.ts';
import { isForgotten, titleIn } from './manifest.ts';

export interface ApplyContext {
  readonly store: TraceStore;
  readonly rules: () => RedactionRules;
  readonly pushed: HeldCommits;
}

export type Applied =
  | { readonly change: Change; readonly title: string }
  /** A tombstone that was not applied, and how many events it would erase that exist only here. */
  | { readonly change: 'held'; readonly title: string; readonly unpushed: number }
  | { readonly change: 'none' };

/** Brings the remote's version of a session into the local one, which may not exist. */
export async function applyRemote(job: ApplyContext, head: SessionRef | undefined, theirs: Manifest): Promise<Applied> {
  const { store } = job;
  if (head?.commit === theirs.commit) return { change: 'none' };
  const ours = head && (await store.manifest(head));
  if (isForgotten(theirs)) return applyTombstone(job, ours, theirs);
  if (ours && isForgotten(ours)) return { change: 'none' };

  const { result, removed } = ours ? await planMerge(store, ours, theirs, job.rules) : { result: 'theirs' as const };
  if (result === 'ours') return { change: 'none' };
  const merged =
    ours && result !== 'theirs' ? await commitPlanned(store, ours, result, job.rules().redactor) : undefined;
  if (!merged) await swapRef(store.repository, refOf(theirs), theirs.commit, ours?.commit);
  if (removed) await noteRewritten(store, theirs, removed);
  const change = removed ? 'rewritten' : merged ? 'merged' : ours ? 'updated' : 'new';
  return { change, title: titleIn(merged ?? theirs) };
}

async function applyTombstone(job: ApplyContext, ours: Manifest | undefined, theirs: Manifest): Promise<Applied> {
  const { store } = job;
  const wasForgotten = ours !== undefined && isForgotten(ours);
  if (!wasForgotten) {
    const sealed = ours ? await countUnpushed(store, ours, job.pushed(ours)) : 0;
    const unpushed = sealed + listJournal(store.repository, theirs).length;
    if (unpushed > 0) return { change: 'held', title: ours ? titleIn(ours) : '', unpushed };
    if (ours) await rememberEvents(store, ours);
  }
  // A tombstone with parents or files would keep the text reachable, so this clone writes its own.
  if (await isTombstoneAt(store, theirs)) await swapRef(store.repository, refOf(theirs), theirs.commit, ours?.commit);
  else if (!wasForgotten) await commitTombstone(store, theirs, theirs.summary.generation, ours?.commit);
  return wasForgotten ? { change: 'none' } : { change: 'forgotten', title: '' };
}
