import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readText } from '../support/files.ts';
import { syncFolder } from './durable.ts';
import type { Repository } from './repository.ts';
import { git } from './run.ts';

/** git reads a pack of any name, and `git gc` folds ours into its own. */
export const PACK_PREFIX = 'libra';

export interface Pack {
  /** Without the extension. */
  readonly name: string;
  readonly bytes: number;
}

const FAN_OUT = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
const SAMPLED = ['17', '57', '97', 'd7'];

export const packFolder = ({ commonDir }: Repository): string => join(commonDir, 'objects', 'pack');

export function loosePath({ commonDir }: Repository, oid: string): string {
  return join(commonDir, 'objects', oid.slice(0, 2), oid.slice(2));
}

/** Every loose object, the user's too. */
export function looseObjects({ commonDir }: Repository, folders: readonly string[] = FAN_OUT): Set<string> {
  return new Set(folders.flatMap((byte) => listFolder(join(commonDir, 'objects', byte)).map((rest) => byte + rest)));
}

/** From a few of the folders, as `git gc --auto` does it. */
export function estimateLooseObjects(repository: Repository): number {
  return (looseObjects(repository, SAMPLED).size * FAN_OUT.length) / SAMPLED.length;
}

/** Writes one pack and gives its name. Each line is an object's id, then any word that it shares with its likes. */
export async function writePack(repository: Repository, lines: readonly string[], window = 4): Promise<string> {
  const args = ['-c', 'pack.packSizeLimit=0', 'pack-objects', '--quiet', '--delta-base-offset', `--window=${window}`];
  const options = { input: `${lines.join('\n')}\n`, env: { GIT_NO_LAZY_FETCH: '1' } };
  const hash = await git(repository, [...args, join(packFolder(repository), PACK_PREFIX)], options);
  await syncFolder(packFolder(repository));
  return `${PACK_PREFIX}-${hash.trim()}`;
}

/** The packs that libra wrote and may remove, the smallest first. */
export function ourPacks(repository: Repository): Pack[] {
  const folder = packFolder(repository);
  return listFolder(folder)
    .filter((file) => file.startsWith(`${PACK_PREFIX}-`) && file.endsWith('.idx'))
    .map((file) => file.replace(/\.idx$/, ''))
    .flatMap((name) => {
      const bytes = statSync(join(folder, `${name}.pack`), { throwIfNoEntry: false })?.size;
      return bytes === undefined || existsSync(join(folder, `${name}.keep`)) ? [] : [{ name, bytes }];
    })
    .sort((a, b) => a.bytes - b.bytes);
}

/** Leaves out the packs that a multi-pack index names: to remove one would break it, and git looks after them. */
export function unindexed(repository: Repository, packs: readonly Pack[]): Pack[] {
  const chain = join(packFolder(repository), 'multi-pack-index.d');
  const files = [join(packFolder(repository), 'multi-pack-index'), ...listFolder(chain).map((f) => join(chain, f))];
  const indexes = files.map((file) => readText(file) ?? '');
  return packs.filter(({ name }) => !indexes.some((index) => index.includes(name)));
}

export async function objectsIn(repository: Repository, { name }: Pack): Promise<string[]> {
  const input = readFileSync(join(packFolder(repository), `${name}.idx`));
  return (await git(repository, ['show-index'], { input })).match(/\b[0-9a-f]{40}\b/g) ?? [];
}

/** The index goes first, as in git, so that no reader finds one without its pack. */
export function removePack(repository: Repository, { name }: Pack): void {
  for (const extension of ['idx', 'rev', 'pack'])
    rmSync(join(packFolder(repository), `${name}.${extension}`), { force: true });
}
