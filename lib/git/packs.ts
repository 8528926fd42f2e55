import { existsSync, linkSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { hasCode, isSystemError } from '../model/errors.ts';
import { listFolder, listPaths, readText } from '../support/files.ts';
import { moveFile, removeFile } from '../support/open-files.ts';
import { stage, syncFolder } from './durable.ts';
import { objectFormatOf, type Repository } from './repository.ts';
import { configArgs, FSYNC, git, NO_FETCH } from './run.ts';

const FAN_OUT = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
const SAMPLED = ['17', '57', '97', 'd7'];

export const packFolder = ({ commonDir }: Repository): string => join(commonDir, 'objects', 'pack');

/** A pack is named without an extension, as `pack-<hash>`. */
export function packPath(repository: Repository, pack: string, extension: string): string {
  return join(packFolder(repository), pack + extension);
}

export function loosePath({ commonDir }: Repository, oid: string): string {
  return join(commonDir, 'objects', oid.slice(0, 2), oid.slice(2));
}

/** Every loose object, the user's too. */
export function looseObjects({ commonDir }: Repository, folders: readonly string[] = FAN_OUT): Set<string> {
  return new Set(folders.flatMap((byte) => listFolder(join(commonDir, 'objects', byte)).map((rest) => byte + rest)));
}

/** Counts a few of the 256 folders and scales up, as `git gc --auto` does. */
export function estimateLooseObjects(repository: Repository): number {
  return (looseObjects(repository, SAMPLED).size * FAN_OUT.length) / SAMPLED.length;
}

export interface PackEntry {
  readonly oid: string;
  /** git tries the objects of one group as deltas of each other. */
  readonly group?: string;
}

/** Writes one pack and gives its name. `window` is how many objects git tries as the base of each delta. */
export async function writePack(
  repository: Repository,
  entries: readonly PackEntry[],
  window: number,
): Promise<string> {
  const config = configArgs({ ...FSYNC, 'pack.packSizeLimit': 0 });
  const args = [...config, 'pack-objects', '--quiet', '--delta-base-offset', `--window=${window}`];
  const input = entries.map(({ oid, group = '' }) => `${oid} ${group}\n`).join('');
  const options = { input, env: NO_FETCH };
  const hash = await git(repository, [...args, join(packFolder(repository), 'pack')], options);
  await syncFolder(packFolder(repository));
  return `pack-${hash.trim()}`;
}

/** Leaves out the packs that a multi-pack index names, since removing one of those would break the index. */
export function outsideMultiPackIndex(repository: Repository, packs: readonly string[]): string[] {
  const chain = join(packFolder(repository), 'multi-pack-index.d');
  const files = [join(packFolder(repository), 'multi-pack-index'), ...listPaths(chain)];
  const indexes = files.map((file) => readText(file) ?? '');
  return packs.filter((pack) => !indexes.some((index) => index.includes(pack)));
}

/** Read from the pack's index, since `git show-index` for each of an import's packs would take longer than joining them. */
export function objectsIn(repository: Repository, pack: string): string[] {
  const index = readFileSync(packPath(repository, pack, '.idx'));
  const size = objectFormatOf(repository) === 'sha1' ? 20 : 32;
  // Version 2 has a header of 8 bytes, then 256 running counts of 4 bytes, then the ids. Version 1 has no header.
  const isFirstVersion = index.toString('latin1', 1, 4) !== 'tOc';
  const [counts, first, step] = isFirstVersion ? [0, 1028, size + 4] : [8, 1032, size];
  return Array.from({ length: index.readUInt32BE(counts + 1020) }, (_, n) =>
    index.toString('hex', first + n * step, first + n * step + size),
  );
}

/** Gives a pack a second name. Its index comes last, as in git, so that no reader finds one without its pack. */
export async function linkPack(repository: Repository, pack: string, newName: string): Promise<void> {
  for (const extension of extensionsOf(repository, pack).toReversed()) {
    const [from, to] = [packPath(repository, pack, extension), packPath(repository, newName, extension)];
    if (existsSync(to)) continue;
    try {
      linkSync(from, to);
    } catch (error) {
      if (!isSystemError(error) || hasCode(error, 'ENOENT')) throw error;
      // Some file systems have no hard links, and Linux refuses one to another user's file.
      moveFile(await stage(packFolder(repository), readFileSync(from), 0o444), to);
    }
  }
  await syncFolder(packFolder(repository));
}

/** Removes the index first, as git does, so that no reader finds one without its pack. */
export function removePack(repository: Repository, pack: string): void {
  for (const extension of extensionsOf(repository, pack)) removeFile(packPath(repository, pack, extension));
}

/** The extensions of a pack's files, such as `.pack`, `.rev` and `.keep`, with `.idx` first. */
function extensionsOf(repository: Repository, pack: string): string[] {
  const files = listFolder(packFolder(repository)).filter((file) => file === pack + extname(file));
  return files.map(extname).sort((a, b) => Number(b === '.idx') - Number(a === '.idx'));
}
