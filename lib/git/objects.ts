import { createHash } from 'node:crypto';
import type { Identity } from './identity.ts';
import type { TreeEntry } from './tree.ts';

/** An object that has its name and is not stored yet. */
export interface NewObject {
  readonly oid: string;
  readonly type: 'blob' | 'tree' | 'commit';
  readonly content: Buffer;
}

export interface NewCommit {
  readonly tree: string;
  readonly parents: readonly string[];
  readonly message: string;
  readonly author: Identity;
}

export function blobOf(text: string): NewObject {
  return named('blob', Buffer.from(text));
}

/** A tree of plain files. */
export function treeOf(files: readonly Omit<TreeEntry, 'mode'>[]): NewObject {
  const entries = files.map(({ path, oid }) => [Buffer.from(`100644 ${path}\0`), Buffer.from(oid, 'hex')] as const);
  return named('tree', Buffer.concat(entries.sort(([a], [b]) => a.compare(b)).flat()));
}

export function commitOf({ tree, parents, message, author }: NewCommit): NewObject {
  const stamp = `${author.name} <${author.email}> ${Math.floor(Date.now() / 1000)} +0000`;
  const header = [`tree ${tree}`, ...parents.map((oid) => `parent ${oid}`), `author ${stamp}`, `committer ${stamp}`];
  return named('commit', Buffer.from(`${header.join('\n')}\n\n${message}`));
}

/** What comes before the content in a loose object, and in what is hashed. */
export function headerOf(type: string, content: Buffer): Buffer {
  return Buffer.from(`${type} ${content.length}\0`);
}

function named(type: NewObject['type'], content: Buffer): NewObject {
  return { oid: createHash('sha1').update(headerOf(type, content)).update(content).digest('hex'), type, content };
}
