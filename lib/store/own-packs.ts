// libra joins and removes only the packs that it wrote. Their names look like git's own, so each is recorded as an
// empty file in `packs/`. A pack whose record is lost is left to `git gc`.
import { existsSync } from 'node:fs';
import { linkPack, outsideMultiPackIndex, packFolder, packPath, removePack } from '../git/packs.ts';
import { hasPreciousObjects, type Repository } from '../git/repository.ts';
import { listFolder, writePrivate } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';
import { localPath } from '../git/local.ts';

/** Release 0.1 named its packs `libra-<hash>`. git reads those, but go-git and others do not. */
const LEGACY_PACK = /^libra-[0-9a-f]{40}(?=\.)/;

export function recordOwnPack(repository: Repository, pack: string): void {
  writePrivate(localPath(repository, 'packs', pack), '');
}

export function removeOwnPack(repository: Repository, pack: string): void {
  removePack(repository, pack);
  removeFile(localPath(repository, 'packs', pack));
}

/** The packs that libra wrote and that have no `.keep` file. Drops the records of those that are gone. */
export function ownPacks(repository: Repository): string[] {
  const packs: string[] = [];
  for (const pack of listFolder(localPath(repository, 'packs')).filter((name) => /^pack-[0-9a-f]+$/.test(name))) {
    if (!hasIndex(repository, pack)) removeFile(localPath(repository, 'packs', pack));
    else if (!existsSync(packPath(repository, pack, '.keep'))) packs.push(pack);
  }
  return packs;
}

/** Whether a legacy pack lacks its new name, or a kill left some files under its old one. */
export function hasPacksToRename(repository: Repository): boolean {
  return legacyPacks(repository).some((pack) => hasIndex(repository, pack) !== hasIndex(repository, newNameOf(pack)));
}

/**
 * Each pack is whole under its new name before its old name goes, so neither a reader nor a kill finds it missing.
 * The old name stays too where a multi-pack index uses it, or where the user has told git to delete no objects.
 */
export async function renameLegacyPacks(repository: Repository): Promise<void> {
  const packs = legacyPacks(repository);
  if (packs.length === 0) return;
  for (const pack of packs) if (hasIndex(repository, pack)) await linkPack(repository, pack, newNameOf(pack));
  if (hasPreciousObjects(repository)) return;
  for (const pack of outsideMultiPackIndex(repository, packs)) {
    if (!hasIndex(repository, newNameOf(pack))) continue;
    recordOwnPack(repository, newNameOf(pack));
    removePack(repository, pack);
  }
}

function legacyPacks(repository: Repository): string[] {
  return [...new Set(listFolder(packFolder(repository)).flatMap((file) => LEGACY_PACK.exec(file)?.[0] ?? []))];
}

const newNameOf = (pack: string): string => pack.replace('libra-', 'pack-');
const hasIndex = (repository: Repository, pack: string): boolean => existsSync(packPath(repository, pack, '.idx'));
