import type { TreeEntry } from '../git/tree.ts';
import type { SessionKey } from '../model/event.ts';
import { MAX_SESSION_ID_LENGTH } from '../model/limits.ts';

export const TRACES = 'refs/libra/traces';
export const SUMMARY_FILE = 'summary.json';
export const SEGMENT_SUFFIX = '.jsonl';

/** An agent and an escaped id, as in a ref's name (`/`) or a stem (`~`). */
const NAME = /^([a-z][a-z0-9-]*)[/~]([\w%-]+)$/;
const PLAIN_FILE_NAME = /^\w[\w.-]{0,200}$/;

/** Whether a tree entry is not a folder, link, submodule or executable. */
export function isRegularFile({ mode }: TreeEntry): boolean {
  return mode === '100644';
}

/** Whether a tree entry is a regular file with a harmless name. A session's tree holds nothing else. */
export function isPlainFile(entry: TreeEntry): boolean {
  return isRegularFile(entry) && PLAIN_FILE_NAME.test(entry.path);
}

/** The object ids of the segments among a tree's entries. */
export function segmentsIn(entries: readonly TreeEntry[]): string[] {
  const segments = entries.filter((entry) => isRegularFile(entry) && entry.path.endsWith(SEGMENT_SUFFIX));
  return [...new Set(segments.map(({ oid }) => oid))];
}

/** A session id as one component of a ref name or a path: all but letters, digits, `-` and `_` is percent-encoded. */
function escapeId(id: string): string {
  return id.replaceAll(/[^\w-]+/g, (run) => Buffer.from(run).toString('hex').replaceAll(/../g, '%$&'));
}

/** Whether an id is short enough for a file name, and has no lone surrogate, which UTF-8 would lose. */
export function isStorableId(id: string): boolean {
  const escaped = escapeId(id);
  return id !== '' && escaped.length <= MAX_SESSION_ID_LENGTH && (escaped === id || Buffer.from(id).toString() === id);
}

export function refOf({ agent, id }: SessionKey): string {
  return `${TRACES}/${agent}/${escapeId(id)}`;
}

/** The session of a ref; undefined for a name that libra would not have made. */
export function sessionOfRef(ref: string): SessionKey | undefined {
  return ref.startsWith(`${TRACES}/`) ? sessionOfStem(ref.slice(TRACES.length + 1)) : undefined;
}

/** A session's stem: its name among libra's local files, and its key in maps. */
export function stemOf({ agent, id }: SessionKey): string {
  return `${agent}~${escapeId(id)}`;
}

export function sessionOfStem(stem: string): SessionKey | undefined {
  const [, agent, escaped] = NAME.exec(stem) ?? [];
  if (agent === undefined || escaped === undefined || escaped.length > MAX_SESSION_ID_LENGTH) return undefined;
  if (!escaped.includes('%')) return { agent, id: escaped };
  const id = escaped.replaceAll(/(?:%[0-9a-f]{2})+/g, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  return escapeId(id) === escaped ? { agent, id } : undefined;
}
