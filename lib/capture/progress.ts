import * as v from 'valibot';
import type { Transcript, TranscriptSource } from '../agents/source.ts';
import type { Repository } from '../git/repository.ts';
import { endsTurn, type SessionKey } from '../model/event.ts';
import type { Infer } from '../model/schema.ts';
import { isTombstone } from '../model/summary.ts';
import type { JournalEntry } from '../store/journal-reader.ts';
import { readLocal, writeLocal } from '../git/local.ts';
import { progressPath } from '../store/sealed.ts';
import type { SessionRef, TraceStore } from '../store/trace-store.ts';
import { Fingerprint } from '../support/fingerprint.ts';
import { removeFile } from '../support/open-files.ts';
import { DeduplicatorState, HistoryNeeded, type Needed } from './deduplicate/deduplicator.ts';
import { rebuildState } from './deduplicate/rebuild.ts';
import { RedactionNote } from './redaction-note.ts';
import { Survey } from './visits/survey.ts';
import { ABANDONED_AFTER_MS } from './watch.ts';

/** A file of another layout is ignored, and its cursors are lost with it. */
const LAYOUT = 2;

const ProgressFile = v.object({
  layout: v.literal(LAYOUT),
  /** Undefined until the first seal. */
  commit: v.optional(v.string()),
  generation: v.number(),
  segments: v.array(v.string()),
  /** The deduplicator's state. It is checked apart, since it can be rebuilt from the ref and the cursors cannot. */
  ledger: v.optional(v.unknown()),
  /** By the transcript's path; null for one that has not been read yet. */
  cursors: v.record(v.string(), v.unknown()),
  /** The version of the reader that the cursors are from. */
  reader: v.optional(v.number()),
  /** Every name that the session's hooks have had for the work tree, the latest run's first. */
  roots: v.array(v.string()),
  /** The time of the latest hook, while a turn is running. */
  runningAt: v.optional(v.string()),
  /** Of the secrets that the session's seals have known. */
  secrets: v.optional(v.array(Fingerprint)),
  /** The ids of the transcripts' events in which a secret was first found. */
  secretEvents: v.optional(v.array(v.string())),
  redacted: v.optional(RedactionNote),
  /** For a session that only visits this repository. */
  visit: v.optional(
    v.object({
      survey: Survey,
      /** The turns that reading has passed over, and the cursors from before the last of them. */
      leftOut: v.array(v.string()),
      beforeLast: v.optional(v.record(v.string(), v.unknown())),
    }),
  ),
});
type ProgressFile = Infer<typeof ProgressFile>;

/** How far sealing has come with one session. It is true of one commit, and is brought up to date for any other. */
export interface Progress extends Omit<ProgressFile, 'layout' | 'ledger'> {
  readonly deduplicator: DeduplicatorState;
}

/** The progress as of the session's present commit, or `forgotten`. No event that is `needed` is retired. */
export async function loadProgress(
  store: TraceStore,
  session: SessionKey,
  needed?: Needed,
): Promise<Progress | 'forgotten'> {
  const head = await store.head(session);
  const saved = readProgress(store.repository, session);
  if (saved && saved.commit === head?.commit && !needed) {
    const { ledger: deduplicator, ...rest } = saved;
    if (v.is(DeduplicatorState, deduplicator)) return { ...rest, deduplicator };
  }

  const stored = head
    ? await readStored(store, head, needed)
    : { generation: 1, segments: [], deduplicator: { outlines: [] } };
  if (stored === 'forgotten') return stored;
  // If the ref has lost what was sealed, the transcripts are read again from their start.
  const present = new Set(stored.segments);
  const isIntact = saved && (stored.generation > saved.generation || saved.segments.every((oid) => present.has(oid)));
  const { cursors = {}, reader, roots = [], runningAt, secrets, secretEvents, visit, redacted } = saved ?? {};
  const kept = { reader, roots, runningAt, secrets, secretEvents, visit, redacted };
  return { ...stored, ...kept, cursors: isIntact ? cursors : atStart(cursors) };
}

/** A new version of a reader starts each transcript again, to mend what the old one stored. */
export function forSource(progress: Progress, source: TranscriptSource | undefined): Progress {
  if (!source || source.reader === progress.reader) return progress;
  // Any event may be mended, and what an older release noted of the retired ones would not find them all.
  if (progress.deduplicator.retired) throw new HistoryNeeded();
  return { ...progress, cursors: atStart(progress.cursors), reader: source.reader };
}

/** Adds the places that new hook runs, or the caller, lead to, and whether they leave a turn running. */
export function withRuns<Places extends Pick<Progress, 'cursors' | 'roots' | 'runningAt'>>(
  progress: Places,
  entries: readonly JournalEntry[],
  transcripts: readonly string[],
): Places {
  const runs = entries.flatMap(({ run }) => run ?? []);
  const cursors = { ...progress.cursors };
  for (const path of [...runs.flatMap((run) => run.transcripts), ...transcripts]) cursors[path] ??= null;
  let { runningAt } = progress;
  for (const { verb, at } of runs) {
    if (endsTurn(verb)) runningAt = undefined;
    else if (verb === 'prompt' || runningAt) runningAt = at;
  }
  return {
    ...progress,
    cursors,
    runningAt,
    roots: [...new Set([...runs.toReversed().flatMap(({ roots }) => roots), ...progress.roots])],
  };
}

/** Whether a hook has reported the session, which is the only way that it gets roots. Otherwise it was imported. */
export function isHooked({ roots }: Pick<Progress, 'roots'>): boolean {
  return roots.length > 0;
}

export function atStart(cursors: Progress['cursors']): Progress['cursors'] {
  return Object.fromEntries(Object.keys(cursors).map((path) => [path, null]));
}

export function readProgress(repository: Repository, session: SessionKey): ProgressFile | undefined {
  return readLocal(ProgressFile, progressPath(repository, session));
}

/** As of its last seal. A subagent may end in the middle of a turn or after it, so the latest hook alone does not tell. */
export function isMidTurn(repository: Repository, session: SessionKey): boolean {
  const runningAt = readProgress(repository, session)?.runningAt;
  return runningAt !== undefined && Date.now() - Date.parse(runningAt) <= ABANDONED_AFTER_MS;
}

/** Whether the session holds, at this commit, all of these transcripts as they are now. */
export function hasRead(
  repository: Repository,
  head: SessionRef,
  source: TranscriptSource,
  transcripts: readonly Transcript[],
): boolean {
  const saved = readProgress(repository, head);
  if (saved?.commit !== head.commit || saved.reader !== source.reader) return false;
  return !transcripts.some((one) => source.hasChanged(one, saved.cursors[one.path]));
}

export function saveProgress(repository: Repository, session: SessionKey, { deduplicator, ...rest }: Progress): void {
  writeLocal(progressPath(repository, session), { ...rest, ledger: deduplicator, layout: LAYOUT });
}

export function dropProgress(repository: Repository, session: SessionKey): void {
  removeFile(progressPath(repository, session));
}

async function readStored(
  store: TraceStore,
  head: SessionRef,
  needed: Needed | undefined,
): Promise<Omit<Progress, 'cursors' | 'roots'> | 'forgotten'> {
  const summary = await store.summary(head);
  if (isTombstone(summary)) return 'forgotten';
  const segments = await store.segments(head);
  const deduplicator = await rebuildState(store, head, segments, needed);
  return { commit: head.commit, generation: summary.generation, segments, deduplicator };
}
