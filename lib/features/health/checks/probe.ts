import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import type { Inspection, InstalledHook } from '../../../agents/installer.ts';
import { PROBE_VARIABLE, type ProbeReply } from '../../../capture/probe.ts';
import type { Repository } from '../../../git/repository.ts';
import type { Shell } from '../../../hookfile/command.ts';
import { shortPath } from '../../../install/short-path.ts';
import { unlessSystemError } from '../../../model/errors.ts';
import { readLocal } from '../../../git/local.ts';
import { mapConcurrently } from '../../../support/collections.ts';
import { removeTree } from '../../../support/open-files.ts';
import { plural } from '../../../text/wording.ts';
import type { Installation } from '../status.ts';
import { failed, passed, type Check } from './check.ts';

const TIME_LIMIT_MS = 20_000;
const REINSTALL = 'Reinstall libra, and see that `command -v libra` finds no other program first.';

const Reply: v.GenericSchema<ProbeReply> = v.object({ script: v.string(), problem: v.optional(v.string()) });

interface ProbeRun {
  readonly isSuccess: boolean;
  readonly stdout: string;
  readonly stderr: string;
  readonly reply: ProbeReply | undefined;
}

/** Runs each installed command as the agent would. The hook sees the probe's variable, and records nothing. */
export async function checkCommands(repository: Repository, { agent, inspection }: Installation): Promise<Check[]> {
  const name = `${agent.name} probe`;
  const hooks = runnable(inspection);
  if (hooks.length === 0) return [];
  const outcomes = await mapConcurrently(hooks, 4, (hook) => probe(repository, hook));
  const problem = outcomes.map((outcome) => problemWith(name, outcome)).find(Boolean);
  const script = shortPath(outcomes[0]?.reply?.script ?? '', repository);
  return [problem ?? passed(name, `${plural(hooks.length, 'command')} reached ${script}`)];
}

/** A checkout can bring any settings file, so a file's commands are run only if they are exactly those that libra writes. */
function runnable({ hooks, findings }: Inspection): InstalledHook[] {
  const altered = findings.filter(({ kind }) => kind !== 'missing' && kind !== 'untrusted').map(({ file }) => file);
  return [...new Map(hooks.filter(({ file }) => !altered.includes(file)).map((hook) => [hook.command, hook])).values()];
}

async function probe({ workTree, env }: Repository, { command, shell }: InstalledHook): Promise<ProbeRun> {
  const folder = mkdtempSync(join(tmpdir(), 'libra-probe-'));
  const replyPath = join(folder, 'reply');
  const project = shell.projectVariable === undefined ? {} : { [shell.projectVariable]: workTree };
  const options = { cwd: workTree, env: { ...env, ...project, [PROBE_VARIABLE]: replyPath }, timeout: TIME_LIMIT_MS };
  try {
    const ran = await new Promise<Omit<ProbeRun, 'reply'>>((resolve) => {
      const child = execFile(programOf(shell), ['-c', command], options, (error, stdout, stderr) =>
        resolve({ isSuccess: error === null, stdout, stderr }),
      );
      // A command that exits early closes its input; its status tells why.
      child.stdin?.on('error', () => undefined).end('{}\n');
    });
    return { ...ran, reply: readLocal(Reply, replyPath) };
  } finally {
    removeTree(folder);
  }
}

function programOf({ kind }: Shell): string {
  // `userInfo` throws for a user with no account, as in some containers.
  const own = kind === 'account' ? unlessSystemError(() => userInfo().shell) : undefined;
  return own?.endsWith('sh') ? own : '/bin/sh';
}

function problemWith(name: string, { isSuccess, stdout, stderr, reply }: ProbeRun): Check | undefined {
  const said = (stderr || stdout).trim().slice(0, 200);
  if (reply?.problem) {
    const hint = 'Check the path, its permissions and free disk space, and any other problem listed here.';
    return failed(name, `a hook could not record: ${reply.problem}`, hint);
  }
  if (reply && isSuccess && stdout === '') return undefined;
  if (reply)
    return failed(name, `the hook's command ${isSuccess ? 'prints to the agent' : 'fails'}: ${said}`, REINSTALL);
  if (said) return failed(name, `the hook's command does not reach libra: ${said}`, REINSTALL);
  return failed(
    name,
    "the hook's command does not find libra",
    `Run \`libra agent enable\`. If this stays: ${REINSTALL}`,
  );
}
