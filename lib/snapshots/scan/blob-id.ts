import { createHash } from 'node:crypto';
import type { objectFormatOf } from '../../git/repository.ts';

export type ObjectFormat = ReturnType<typeof objectFormatOf>;

export const OID_BYTES: Readonly<Record<ObjectFormat, number>> = { sha1: 20, sha256: 32 };

/** The id that git gives these bytes. Snapshots name files by it, so that they can borrow the repository's blobs. */
export function blobIdOf(content: Buffer, format: ObjectFormat): string {
  return createHash(format).update(`blob ${content.length}\0`).update(content).digest('hex');
}
