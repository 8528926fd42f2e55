import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from '../model/errors.ts';
import { compareText } from '../support/collections.ts';
import { ageOf, ifExists, listFolder, readText } from '../support/files.ts';
import { stage, syncFolder } from './durable.ts';
import { STALE_LOCK_MS, underRefLock } from './ref-files.ts';

const HEADER = '# pack-refs with: peeled fully-peeled sorted \n';
/** git's own locks are writable. Unlike any content, a mode is there from the moment that the file is. */
const OUR_LOCK_MODE = 0o400;

const pathOf = (commonDir: string): string => {
  const path = join(commonDir, 'packed-refs');
  return ifExists(() => fs.realpathSync(path)) ?? path;
};

/** The names of the loose refs in the folders under `prefix`. */
export function looseRefs(commonDir: string, prefix: string): string[] {
  return listFolder(join(commonDir, prefix)).flatMap((folder) =>
    listFolder(join(commonDir, prefix, folder))
      .filter((name) => !name.endsWith('.lock'))
      .map((name) => `${prefix}/${folder}/${name}`),
  );
}

/**
 * What `git pack-refs` does, for these refs under `prefix` alone, which git can be asked for only since 2.42.
 * Each points at a commit. Nothing happens if git is at work on the file.
 */
export async function packRefs(commonDir: string, prefix: string, refs: ReadonlyMap<string, string>): Promise<void> {
  const path = pathOf(commonDir);
  // As latin1, any bytes survive and sort as git sorts them.
  const read = (): string => ifExists(() => fs.readFileSync(path, 'latin1')) ?? '';
  const before = read();
  const staged = await stage(dirname(path), Buffer.from(withRefs(before, refs), 'latin1'), 0o666);
  try {
    fs.closeSync(fs.openSync(`${path}.lock`, 'wx', OUR_LOCK_MODE));
  } catch (error) {
    fs.rmSync(staged, { force: true });
    if (hasCode(error, 'EEXIST')) return;
    throw error;
  }
  try {
    // git deletes a ref under this lock, and one that it has deleted must not come back.
    const present = new Set(looseRefs(commonDir, prefix));
    if (read() !== before || [...refs.keys()].some((ref) => !present.has(ref))) return;
    fs.renameSync(staged, path);
  } finally {
    fs.rmSync(`${path}.lock`, { force: true });
    fs.rmSync(staged, { force: true });
  }
  await syncFolder(dirname(path));
  for (const [ref, oid] of refs) dropLoose(join(commonDir, ref), oid);
}

/** The lock of a libra that was killed would stop the user from deleting a branch. */
export function hasOurPackedRefsLock(commonDir: string): boolean {
  const lock = `${pathOf(commonDir)}.lock`;
  return ageOf(lock) > STALE_LOCK_MS && (fs.statSync(lock).mode & 0o200) === 0;
}

export function clearOurPackedRefsLock(commonDir: string): void {
  if (hasOurPackedRefsLock(commonDir)) fs.rmSync(`${pathOf(commonDir)}.lock`, { force: true });
}

function withRefs(packed: string, refs: ReadonlyMap<string, string>): string {
  const [header = packed === '' ? HEADER : ''] = /^#.*\n/.exec(packed) ?? [];
  const entries = new Map<string, string>();
  // A line that starts with `^` belongs to the tag before it.
  for (const entry of packed.slice(header.length).split(/(?<=\n)(?!\^)/)) {
    if (entry !== '') entries.set(entry.slice(41, entry.indexOf('\n')), entry);
  }
  for (const [ref, oid] of refs) entries.set(ref, `${oid} ${ref}\n`);
  const names = [...entries.keys()].sort(compareText);
  return header + names.map((name) => entries.get(name)).join('');
}

function dropLoose(path: string, packedOid: string): void {
  underRefLock(path, () => {
    if (readText(path)?.trim() === packedOid) fs.unlinkSync(path);
  });
}
