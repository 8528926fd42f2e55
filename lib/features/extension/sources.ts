import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Target } from '../../hookfile/target.ts';
import { ifExists } from '../../support/files.ts';
import { isWithin } from '../../support/paths.ts';
import type { Problem } from './declaration.ts';

/** Lists what a render made, and so marks the folder as output. */
export const RENDER_RECORD = '.libra-render.json';

/** One of the extension's own files. */
export interface Source {
  /** Relative to the extension's folder, with `/`. */
  readonly path: string;
  /** For a symlink, where it leads from its own folder. */
  readonly link?: string;
}

/** Everything in the folder but `.git` and earlier renders. `root` has no symlinks in it. */
export function listSources(root: string, targets: readonly Target[]): { sources: Source[]; problems: Problem[] } {
  const sources: Source[] = [];
  const problems: Problem[] = [];
  const refuse = (file: string, message: string): void => void problems.push({ file, message, severity: 'error' });

  const visit = (prefix: string): void => {
    for (const entry of readdirSync(join(root, prefix), { withFileTypes: true })) {
      const path = prefix + entry.name;
      const full = join(root, path);
      if (entry.name === '.git' || entry.name === RENDER_RECORD) continue;
      const owner = targets.find((target) => isInTheWay(path, entry.isDirectory(), target));
      if (owner) refuse(path, `is in the way of a file that libra writes for ${owner.label}; rename it`);
      else if (entry.isFile()) sources.push({ path });
      else if (entry.isSymbolicLink()) {
        const real = ifExists(() => realpathSync(full));
        if (real !== undefined && isWithin(real, root))
          sources.push({ path, link: relative(dirname(full), real) || '.' });
        else refuse(path, 'is a symlink to something that is not in the extension; copy that in');
      } else if (entry.isDirectory() && !existsSync(join(full, RENDER_RECORD))) visit(`${path}/`);
    }
  };
  visit('');
  return { sources, problems };
}

function isInTheWay(path: string, isFolder: boolean, { manifestFile, hookFile }: Target): boolean {
  return [manifestFile, hookFile].some((made) => made === path || (!isFolder && made.startsWith(`${path}/`)));
}
