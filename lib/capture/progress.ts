import { rmSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { isTombstone } from '../model/summary.ts';
import { stemOf } from '../store/layout.ts';
import { localPath } from '../store/local.ts';
import type { SessionRef, TraceStore } from '../store/trace-store.ts';
import { readText, writePrivate } from '../support/files.ts';
import type { Fingerprint } from '../support/fingerprint.ts';
import { isObject, tryParseJson } from '../support/json.ts';
import type { DeduplicatorState } from './deduplicate/deduplicator.ts';
import { outlineOf, type Outline } from './deduplicate/outline.ts';
import type { Cursor } from './transcript/cursor.ts';

/** How far sealing has come with one session. It is a cache, true of one commit and rebuilt for any other. */
export interface Progress {
  /** Undefined until the first seal. */
  readonly commit?: string;
  readonly generation: number;
  readonly segments: readonly string[];
  readonly ledger: DeduplicatorState;
  /** By the transcript's path; null for one that has not been read yet. */
  readonly cursors: Readonly<Record<string, Cursor | null>>;
  /** Every name that the session's hooks have had for the work tree, the latest run's first. */
  readonly roots: readonly string[];
  /** Of the secrets that the session's seals have known. */
  readonly secrets?: readonly Fingerprint[];
}

/** Raised when the shape of `Progress` changes, so that older files are rebuilt. */
const LAYOUT = 2;

const pathOf = (repository: Repository, session: SessionKey): string =>
  localPath(repository, 'progress', stemOf(session));

/** The progress as of the session's present commit, or `forgotten`. With `whole`, no event in the ledger is retired. */
export async function loadProgress(
  store: TraceStore,
  session: SessionKey,
  whole = false,
): Promise<Progress | 'forgotten'> {
  const head = await store.head(session);
  const saved = readProgress(store.repository, session);
  if (saved && saved.commit === head?.commit && !whole) return saved;

  const stored = head ? await readStored(store, head) : { generation: 1, segments: [], ledger: { outlines: [] } };
  if (stored === 'forgotten') return stored;
  // If the ref has lost what was sealed, the transcripts are read again from their start.
  const present = new Set(stored.segments);
  const isIntact = saved && (stored.generation > saved.generation || saved.segments.every((oid) => present.has(oid)));
  const cursors = Object.entries(saved?.cursors ?? {}).map(
    ([path, cursor]) => [path, isIntact ? cursor : null] as const,
  );
  return { ...stored, cursors: Object.fromEntries(cursors), roots: saved?.roots ?? [], secrets: saved?.secrets };
}

export function readProgress(repository: Repository, session: SessionKey): Progress | undefined {
  const saved = tryParseJson(readText(pathOf(repository, session)));
  return isObject(saved) && saved.layout === LAYOUT ? (saved as unknown as Progress) : undefined;
}

/** Whether the session holds, at this commit, all of these transcripts as they are now. */
export function hasRead(
  repository: Repository,
  head: SessionRef,
  files: readonly { path: string; size: number; modifiedAt: number }[],
): boolean {
  const saved = readProgress(repository, head);
  if (saved?.commit !== head.commit) return false;
  return files.every(({ path, size, modifiedAt }) => {
    const cursor = saved.cursors[path];
    return cursor?.offset === size && cursor.modifiedAt === modifiedAt;
  });
}

export function saveProgress(repository: Repository, session: SessionKey, progress: Progress): void {
  writePrivate(pathOf(repository, session), JSON.stringify({ ...progress, layout: LAYOUT }));
}

export function dropProgress(repository: Repository, session: SessionKey): void {
  rmSync(pathOf(repository, session), { force: true });
}

async function readStored(
  store: TraceStore,
  head: SessionRef,
): Promise<Omit<Progress, 'cursors' | 'roots'> | 'forgotten'> {
  const summary = await store.summary(head);
  if (isTombstone(summary)) return 'forgotten';
  const segments = await store.segments(head);
  const outlines: Outline[] = [];
  for (const oid of segments) {
    for (const record of (await store.segment(head, oid)).records) outlines.push(outlineOf(record));
  }
  return { commit: head.commit, generation: summary.generation, segments, ledger: { outlines } };
}
