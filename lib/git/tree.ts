import type { GitObject } from './object-reader.ts';
import { objectFormatOf, type Repository } from './repository.ts';

export interface TreeEntry {
  readonly mode: string;
  readonly path: string;
  readonly oid: string;
}

export interface Commit {
  readonly tree: string;
  readonly parents: readonly string[];
  /** The name, without the address. */
  readonly author: string;
  /** Both in milliseconds, rounded down to a second; 0 if the commit does not say. */
  readonly authoredAt: number;
  readonly committedAt: number;
  readonly message: string;
}

/** The entries of a tree, up to any that is cut short. Their ids are as long as the tree's own. */
export function parseTree({ oid, content }: Pick<GitObject, 'oid' | 'content'>): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let start = 0; start < content.length;) {
    const space = content.indexOf(0x20, start);
    const nul = content.indexOf(0, space);
    const end = nul + 1 + oid.length / 2;
    if (space < 0 || nul < 0 || end > content.length) break;
    entries.push({
      mode: content.toString('latin1', start, space),
      path: content.toString('utf8', space + 1, nul),
      oid: content.toString('hex', nul + 1, end),
    });
    start = end;
  }
  return entries;
}

/** Like git, it takes the tree and the parents only from the first lines. `tree` is empty if they are malformed. */
export function parseCommit(content: Buffer): Commit {
  const text = content.toString();
  const [header = ''] = text.split('\n\n', 1);
  const lines = header.split('\n');
  const idAt = (index: number, name: string): string | undefined => {
    const [key, oid = ''] = lines[index]?.split(' ') ?? [];
    return key === name && isObjectId(oid) ? oid : undefined;
  };
  const parents: string[] = [];
  for (let oid = idAt(1, 'parent'); oid; oid = idAt(parents.length + 1, 'parent')) parents.push(oid);
  const [author, committer] = [signatureIn(lines, 'author '), signatureIn(lines, 'committer ')];
  return {
    tree: idAt(0, 'tree') ?? '',
    parents,
    author: author.name,
    authoredAt: author.time,
    committedAt: committer.time,
    message: text.slice(header.length + 2),
  };
}

/** Whether `text` is a whole SHA-1 or SHA-256 id. */
export function isObjectId(text: string): boolean {
  return /^[0-9a-f]{40}(?:[0-9a-f]{24})?$/.test(text);
}

/** How many hex digits this repository's ids have. */
export function objectIdLength(repository: Repository): number {
  return objectFormatOf(repository) === 'sha256' ? 64 : 40;
}

/** Reads `<key>Name <address> seconds zone`. */
function signatureIn(lines: readonly string[], key: string): { name: string; time: number } {
  const line = lines.find((one) => one.startsWith(key))?.slice(key.length) ?? '';
  const [name = ''] = line.split('<', 1);
  return { name: name.trimEnd(), time: (Number.parseInt(line.slice(line.lastIndexOf('>') + 1)) || 0) * 1000 };
}
