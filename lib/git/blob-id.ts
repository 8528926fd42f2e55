import { createHash } from 'node:crypto';

/** The id that git gives a file with this content. */
export function blobIdOf(content: Uint8Array, algorithm: string): string {
  return createHash(algorithm).update(`blob ${content.length}\0`).update(content).digest('hex');
}
