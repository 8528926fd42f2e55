import { closeSync, fsyncSync, openSync, statSync } from 'node:fs';
import { writePrivate } from '../../support/files.ts';

/** The space that a file takes up, which for a small one is far more than its size. 0 if it is not there. */
export function diskBytes(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  // Some file systems report a new file's blocks only once they have written it out.
  return stats ? Math.max(stats.blocks * 512, stats.size) : 0;
}

/** Writes a file of the store, and gives the space that it takes up. */
export function writeToStore(path: string, data: string | Uint8Array): number {
  writePrivate(path, data);
  return diskBytes(path);
}

export function flush(path: string): void {
  const file = openSync(path, 'r+');
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
