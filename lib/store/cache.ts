import { rmSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import { readText, writePrivate } from '../support/files.ts';
import { localPath } from './local.ts';

const OID_LENGTH = 40;

/** A local cache of one line of text per commit. One that is cut short or overwritten reads as empty. */
export function readCache(repository: Repository, name: string): Map<string, string> {
  const text = readText(localPath(repository, 'cache', name)) ?? '';
  const lines = text.split('\n');
  const header = lines[0] ?? '';
  const cache = new Map<string, string>();
  if (header !== String(text.length - header.length - 1)) return cache;
  for (const line of lines.slice(1)) cache.set(line.slice(0, OID_LENGTH), line.slice(OID_LENGTH));
  return cache;
}

export function writeCache(repository: Repository, name: string, cache: ReadonlyMap<string, string>): void {
  const body = Array.from(cache, ([commit, line]) => commit + line).join('\n');
  tryWriteCache(localPath(repository, 'cache', name), `${body.length}\n${body}`);
}

export function tryWriteCache(path: string, data: string | Uint8Array): void {
  try {
    writePrivate(path, data);
  } catch {
    // A read-only or full disk only makes the next read slower.
  }
}

/** Caches hold copies of stored text, so whatever removes text from a session removes them. */
export function dropCaches(repository: Repository): void {
  rmSync(localPath(repository, 'cache'), { recursive: true, force: true });
}
