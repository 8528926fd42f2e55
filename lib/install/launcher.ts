import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Finding } from '../agents/installer.ts';
import { localPath } from '../git/local.ts';
import type { Repository } from '../git/repository.ts';
import type { Plan } from '../hookfile/plan.ts';
import { unlessSystemError } from '../model/errors.ts';
import { userPath } from '../settings/user.ts';
import type { Env, Invocation } from '../support/environment.ts';
import { userHome } from '../support/home.ts';
import { IS_WINDOWS } from '../support/system.ts';
import { cmdLauncher, pathIn, shLauncher } from './launcher-scripts.ts';

/** A repository has a launcher for its hooks, and the user one for the user-wide hooks. */
export type LauncherOwner = Repository | { readonly user: Env };

export function launcherPath(owner: LauncherOwner): string {
  return 'user' in owner ? userPath(owner.user, 'bin', 'libra') : localPath(owner, 'bin', 'libra');
}

/** Plans the script that hooks fall back to. Windows gets two, since an agent there may use Git Bash. */
export function writeLauncher(plan: Plan, owner: LauncherOwner, self: Invocation['self']): void {
  const [path, [, script]] = [launcherPath(owner), self];
  const before = pathIn(plan.read(path), 'script') ?? script;
  if (before !== script) plan.notes.push(`Hooks that find no libra on PATH now start ${script}.`);
  plan.write(path, shLauncher(self), { mode: 0o700, internal: true });
  if (!IS_WINDOWS) return;
  const profile = userHome('user' in owner ? owner.user : owner.env);
  plan.write(`${path}.cmd`, cmdLauncher(self, profile), { internal: true });
}

export function removeLauncher(plan: Plan, owner: LauncherOwner): void {
  const path = launcherPath(owner);
  for (const file of [path, `${path}.cmd`]) plan.write(file, undefined, { internal: true });
  plan.spareFolders.add(dirname(path));
}

export function inspectLauncher(plan: Plan, owner: LauncherOwner): Finding[] {
  const file = launcherPath(owner);
  const [node = '', script] = [pathIn(plan.read(file), 'node'), pathIn(plan.read(file), 'script')];
  const effect = 'so an agent whose PATH lacks libra is not recorded';
  if (script === undefined || (IS_WINDOWS && plan.read(`${file}.cmd`) === undefined))
    return [{ kind: 'missing', file, message: `the launcher is missing, ${effect}` }];
  if (!existsSync(script)) return [{ kind: 'stale', file, message: `the launcher's libra is gone, ${effect}` }];
  if (!existsSync(node)) return [{ kind: 'stale', file, message: `the launcher's Node, ${node}, is gone` }];
  if (isExecutable(file)) return [];
  return [{ kind: 'disabled', file, message: `the launcher cannot run, ${effect}`, remedy: 'Make it executable.' }];
}

function isExecutable(path: string): boolean {
  const check = (): true => {
    accessSync(path, constants.X_OK);
    return true;
  };
  return unlessSystemError(check) ?? false;
}
