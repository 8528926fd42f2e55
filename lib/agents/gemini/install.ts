import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { openHookFile, type HookFile } from '../../hookfile/entries.ts';
import { uninstallHooks } from '../../hookfile/merge.ts';
import { repositoryFile } from '../../hookfile/receipts.ts';
import { aboutEvents, installedHooks } from '../install-hooks.ts';
import { userHome } from '../../support/home.ts';
import type { Uninstaller } from '../installer.ts';
import { target } from './target.ts';

function settingsFiles(repository: Repository): HookFile[] {
  const { workTree, env } = repository;
  return [...new Set([workTree, env.GEMINI_CLI_HOME || userHome(env)])].map((root) => ({
    ...repositoryFile(repository, join(root, '.gemini', 'settings.json')),
    format: target,
    provider: 'gemini',
  }));
}

export const uninstaller: Uninstaller = {
  disable(plan, repository) {
    for (const file of settingsFiles(repository)) {
      const existed = plan.read(file.path) !== undefined;
      uninstallHooks(plan, file);
      // Nothing shows that libra made the file, so it stays.
      if (existed && plan.read(file.path) === undefined) plan.write(file.path, '{}\n');
    }
  },
  inspect(plan, repository) {
    const files = settingsFiles(repository);
    const hooks = files.flatMap((file) => installedHooks(openHookFile(plan, file), file, { kind: 'posix' }));
    const findings = files
      .flatMap(({ path }) => {
        const stale = hooks.filter(({ file }) => file === path);
        return aboutEvents('stale', path, stale, 'is left over, and records nothing');
      })
      .map((finding) => ({ ...finding, remedy: 'Run `libra agent remove gemini`.' }));
    return { enabled: false, local: false, hooks, findings };
  },
};
