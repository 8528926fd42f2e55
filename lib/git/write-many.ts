import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { syncFolder } from './durable.ts';
import type { NewObject } from './objects.ts';
import { PACK_PREFIX, packFolder } from './packs.ts';
import type { Repository } from './repository.ts';
import { git } from './run.ts';

const TYPE_CODES = { commit: 1, tree: 2, blob: 3 } as const;
/** On records this level takes 40% less time than the usual 6, for 5% more bytes. */
const LARGE = { level: 4, chunkSize: 128 * 1024 };
/** Setting up the usual tables would take longer than the work. */
const SMALL = { windowBits: 10, memLevel: 3, chunkSize: 1024 };

/** An object as it stands in a pack: its type and size, seven bits to a byte, then its content. */
export function packEntryOf({ type, content }: NewObject): Buffer {
  const header: number[] = [];
  let byte = (TYPE_CODES[type] << 4) | (content.length & 0x0f);
  for (let rest = content.length >>> 4; rest > 0; rest >>>= 7) {
    header.push(byte | 0x80);
    byte = rest & 0x7f;
  }
  return Buffer.concat([Buffer.from([...header, byte]), deflateSync(content, content.length < 1024 ? SMALL : LARGE)]);
}

/** Stores many objects for the price of one. git checks the pack, and has it on disk before anyone can see it. */
export async function putPack(repository: Repository, entries: readonly Buffer[]): Promise<void> {
  const header = Buffer.from('PACK\0\0\0\x02\0\0\0\0');
  header.writeUInt32BE(entries.length, 8);
  const body = Buffer.concat([header, ...entries]);
  const checksum = createHash('sha1').update(body).digest();
  const path = join(packFolder(repository), `${PACK_PREFIX}-${checksum.toString('hex')}.pack`);
  await git(repository, ['index-pack', '--stdin', '--threads=1', path], { input: Buffer.concat([body, checksum]) });
  await syncFolder(packFolder(repository));
}
