import { join } from 'node:path';
import { listFolder, readText } from '../support/files.ts';

// Reads refs from git's files without starting git. That is not possible in a reftable repository.

/** The names of the loose refs in the folders under `prefix`. */
export function looseRefs(commonDir: string, prefix: string): string[] {
  return listFolder(join(commonDir, prefix)).flatMap((folder) =>
    listFolder(join(commonDir, prefix, folder))
      .filter((name) => !name.endsWith('.lock'))
      .map((name) => `${prefix}/${folder}/${name}`),
  );
}

/**
 * `<oid> <ref>\n` for the refs under `prefix`, far sooner than from `git for-each-ref`.
 * Of two lines for one ref the later counts, and any line may be torn or of another ref.
 */
export function peekRefs(commonDir: string, prefix: string): string {
  // Loose refs are read first, as git does: one that is packed meanwhile is then in the second reading.
  const loose = looseRefs(commonDir, prefix).flatMap((ref) => {
    const oid = readText(join(commonDir, ref))?.trim();
    return oid ? `${oid} ${ref}\n` : [];
  });
  const packed = readText(join(commonDir, 'packed-refs')) ?? '';
  const [first, last] = [packed.indexOf(` ${prefix}/`), packed.lastIndexOf(` ${prefix}/`)];
  const ours = first < 0 ? '' : packed.slice(packed.lastIndexOf('\n', first) + 1, packed.indexOf('\n', last) + 1);
  return ours + loose.join('');
}
