import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Finding } from '../agents/installer.ts';
import type { Repository } from '../git/repository.ts';
import { launcherPath } from '../hookfile/command.ts';
import type { Plan } from '../hookfile/plan.ts';
import { unlessSystemError } from '../model/errors.ts';
import type { Invocation } from '../support/environment.ts';

const quote = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;
const SCRIPT_LINE = /^script='(.*)'$/m;

/** Plans the script that hooks fall back to when the agent's PATH lacks libra. */
export function writeLauncher(plan: Plan, repository: Repository, [node, script]: Invocation['self']): void {
  const lines = [
    '#!/bin/sh',
    '# Starts libra for an agent whose PATH lacks it. `libra agent enable` writes this file.',
    `node=${quote(node)}`,
    `script=${quote(script)}`,
    '[ -x "$node" ] || node=node',
    'exec "$node" "$script" "$@"',
  ];
  const [path, text] = [launcherPath(repository), `${lines.join('\n')}\n`];
  if ((plan.read(path) ?? text) !== text) plan.notes.push(`Hooks that find no libra on PATH now start ${script}.`);
  plan.write(path, text, { mode: 0o700, internal: true });
}

export function removeLauncher(plan: Plan, repository: Repository): void {
  plan.write(launcherPath(repository), undefined, { internal: true });
  plan.spareFolders.add(dirname(launcherPath(repository)));
}

export function inspectLauncher(plan: Plan, repository: Repository): Finding[] {
  const file = launcherPath(repository);
  const script = SCRIPT_LINE.exec(plan.read(file) ?? '')?.[1]?.replaceAll(String.raw`'\''`, "'");
  const effect = 'so an agent whose PATH lacks libra is not recorded';
  if (script === undefined) return [{ kind: 'missing', file, message: `the launcher is missing, ${effect}` }];
  if (!existsSync(script)) return [{ kind: 'stale', file, message: `the launcher's libra is gone, ${effect}` }];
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
