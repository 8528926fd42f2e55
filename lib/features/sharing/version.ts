import { parseCommit, parseTree, type TreeEntry } from '../../git/tree.ts';
import { LibraError } from '../../model/errors.ts';
import type { SessionKey } from '../../model/event.ts';
import { isTombstone, parseSummary, type Summary, type Tombstone } from '../../model/summary.ts';
import { SEGMENT_SUFFIX, SUMMARY_FILE } from '../../store/layout.ts';
import type { SessionRef, TraceStore } from '../../store/trace-store.ts';

/** A session at one commit, which may come from anyone and has been checked. */
export interface Version extends SessionRef {
  readonly summary: Summary | Tombstone;
  readonly segments: readonly string[];
}

export interface Commit {
  readonly tree: string;
  readonly parents: readonly string[];
  readonly message: string;
}

/** A seal writes segments of at most a few dozen MiB. */
const MAX_OBJECT_BYTES = 256 * 1024 * 1024;
const MAX_COMMITS = 100_000;
const PLAIN_NAME = /^\w[\w.-]{0,200}$/;

export function unusable({ id }: SessionKey, reason: string): LibraError {
  return new LibraError('damaged-session', `session ${id} is damaged: ${reason}`);
}

export async function readVersion(store: TraceStore, ref: SessionRef): Promise<Version> {
  const files = await filesOf(store, ref, await readCommit(store, ref, ref.commit));
  if (!files.every(isPlainFile)) throw unusable(ref, 'its tree holds more than plain files');
  const sizes = await Promise.all(files.map(({ oid }) => store.checker.read(oid)));
  if (sizes.some((object) => object?.type !== 'blob')) throw unusable(ref, 'one of its files is missing');
  if (sizes.some((object) => (object?.size ?? 0) > MAX_OBJECT_BYTES)) throw unusable(ref, 'a file is over 256 MiB');
  const summaryOid = files.find(({ path }) => path === SUMMARY_FILE)?.oid;
  const summary = parseSummary(summaryOid && (await textOf(store, ref, summaryOid)), ref);
  const segments = [...new Set(files.filter(({ path }) => path.endsWith(SEGMENT_SUFFIX)).map(({ oid }) => oid))];
  return { agent: ref.agent, id: ref.id, commit: ref.commit, summary, segments };
}

export const isForgotten = ({ summary }: Version): boolean => isTombstone(summary);

export const titleOfVersion = ({ summary }: Version): string => (isTombstone(summary) ? '' : summary.title);

export const isPlainFile = ({ mode, path }: TreeEntry): boolean => mode === '100644' && PLAIN_NAME.test(path);

/** A hostile generation at the top of the range must not make the next one unreadable. */
export const nextGeneration = (...versions: readonly Pick<Version, 'summary'>[]): number =>
  Math.min(Number.MAX_SAFE_INTEGER, Math.max(1, ...versions.map(({ summary }) => summary.generation)) + 1);

export async function textOf(store: TraceStore, session: SessionKey, oid: string): Promise<string> {
  const blob = await store.objects.read(oid);
  if (blob?.type !== 'blob') throw unusable(session, `file ${oid.slice(0, 12)} is missing`);
  return blob.content.toString();
}

export async function filesOf(store: TraceStore, session: SessionKey, { tree }: Commit): Promise<TreeEntry[]> {
  const object = await store.objects.read(tree);
  if (object?.type !== 'tree') throw unusable(session, `tree ${tree.slice(0, 12)} is missing`);
  return parseTree(object);
}

export async function readCommit(store: TraceStore, session: SessionKey, oid: string): Promise<Commit> {
  const found = await store.checker.read(oid);
  const object = found?.type === 'commit' && found.size <= MAX_OBJECT_BYTES && (await store.objects.read(oid));
  if (!object) throw unusable(session, `${oid.slice(0, 12)} is not a commit`);
  const text = object.content.toString();
  const [header = ''] = text.split('\n\n', 1);
  return { ...parseCommit(object.content), message: text.slice(header.length + 2) };
}

/** The commits from `tip` back, up to and without `stop`. */
async function historyOf(store: TraceStore, tip: SessionRef, stop?: string): Promise<Map<string, Commit>> {
  const history = new Map<string, Commit>();
  const queue = new Set([tip.commit]);
  for (const oid of queue) {
    if (oid === stop) continue;
    if (history.size >= MAX_COMMITS) throw unusable(tip, `it has over ${MAX_COMMITS} commits`);
    const commit = await readCommit(store, tip, oid);
    history.set(oid, commit);
    for (const parent of commit.parents) queue.add(parent);
  }
  return history;
}

export interface Lead {
  /** The commits that `tip` has and `base` lacks. */
  readonly commits: readonly Commit[];
  /** `tip` builds on `base`. */
  readonly descends: boolean;
  /** They have a commit in common. */
  readonly isRelated: boolean;
}

export async function leadOver(store: TraceStore, tip: SessionRef, base: SessionRef | undefined): Promise<Lead> {
  const history = await historyOf(store, tip, base?.commit);
  const all = [...history.values()];
  const descends = base !== undefined && (all.length === 0 || all.some(({ parents }) => parents.includes(base.commit)));
  if (!base || all.every(({ parents }) => parents.length > 0)) return { commits: all, descends, isRelated: descends };
  for (const oid of (await historyOf(store, base)).keys()) history.delete(oid);
  return { commits: [...history.values()], descends, isRelated: descends || history.size < all.length };
}
