import { mkdtempSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import type { Inspection, InstalledHook } from '../../../agents/installer.ts';
import { PROBE_VARIABLE, type ProbeReply } from '../../../capture/probe.ts';
import { readLocal } from '../../../git/local.ts';
import type { Repository } from '../../../git/repository.ts';
import { hookInvocation, type Shell } from '../../../hookfile/command.ts';
import { launcherPath } from '../../../install/launcher.ts';
import { shortPath } from '../../../install/short-path.ts';
import { unlessSystemError } from '../../../model/errors.ts';
import { mapConcurrently } from '../../../support/collections.ts';
import { removeTree } from '../../../support/open-files.ts';
import { findProgram } from '../../../support/programs.ts';
import { runProgram, runShellLine, type ProgramOptions, type ProgramResult } from '../../../support/run-program.ts';
import { IS_WINDOWS } from '../../../support/system.ts';
import { plural } from '../../../text/wording.ts';
import type { Installation } from '../status.ts';
import { failed, passed, type Check } from './check.ts';

const REINSTALL = 'Reinstall libra, and see that `command -v libra` finds no other program first.';

const Reply: v.GenericSchema<ProbeReply> = v.object({ script: v.string(), problem: v.optional(v.string()) });

type Start = (options: ProgramOptions) => Promise<ProgramResult>;

interface ProbeRun extends ProgramResult {
  readonly reply: ProbeReply | undefined;
}

/**
 * Runs each installed command as the agent would, and then the launcher that they fall back to. The hook sees the
 * probe's variable, and records nothing.
 */
export async function checkCommands(repository: Repository, one: Installation): Promise<Check[]> {
  const name = `${one.agent.name} probe`;
  const hooks = runnable(one.inspection);
  const [first] = hooks;
  if (!first) return [];
  const startOf = await starterFor(first.shell, repository);
  const runs = startOf ? await mapConcurrently(hooks, 4, (hook) => probe(repository, startOf(hook))) : [];
  const fallback = await probeLauncher(repository, one, first);
  const problem = [
    ...runs.map((run, index) => problemWith(name, "the hook's command", run, hooks[index]?.shell.answer)),
    fallback && problemWith(name, 'the launcher, which serves an agent whose PATH lacks libra or Node,', fallback),
  ].find(Boolean);
  const script = shortPath((runs[0] ?? fallback)?.reply?.script ?? '', repository);
  if (startOf) return [problem ?? passed(name, `${plural(hooks.length, 'command')} reached ${script}`)];
  return fallback ? [problem ?? passed(name, `the launcher reached ${script}; PowerShell does not run here`)] : [];
}

/** A checkout can bring any settings file, so a file's commands are run only if they are exactly those that libra writes. */
function runnable({ hooks, findings }: Inspection): InstalledHook[] {
  const altered = findings.filter(({ kind }) => kind !== 'missing' && kind !== 'untrusted').map(({ file }) => file);
  return [...new Map(hooks.filter(({ file }) => !altered.includes(file)).map((hook) => [hook.command, hook])).values()];
}

/** How the agent starts a hook on this system. Undefined if that takes a PowerShell, and none works. */
async function starterFor(shell: Shell, repository: Repository): Promise<((hook: InstalledHook) => Start) | undefined> {
  const { workTree } = repository;
  const project = shell.projectVariable === undefined ? {} : { [shell.projectVariable]: workTree };
  const run = await runnerFor(shell, repository);
  if (!run) return undefined;
  return ({ command, windowsCommand = '' }) =>
    (options) =>
      run(IS_WINDOWS ? windowsCommand : command, { ...options, env: { ...options.env, ...project } });
}

async function runnerFor({ kind, mayBeCmd }: Shell, { env }: Repository): Promise<typeof runShellLine | undefined> {
  if (!IS_WINDOWS) {
    // `userInfo` throws for a user with no account, as in some containers.
    const own = kind === 'account' ? unlessSystemError(() => userInfo().shell) : undefined;
    return own?.endsWith('sh') ? (line, options) => runProgram(own, ['-c', line], options) : runShellLine;
  }
  if (mayBeCmd) return runShellLine;
  const program = findProgram('pwsh', env) ?? findProgram('powershell', env);
  if (!program) return undefined;
  const run: typeof runShellLine = (line, options) => runProgram(program, ['-NoProfile', '-Command', line], options);
  return (await run('echo works', { env })).stdout.trim() === 'works' ? run : undefined;
}

/** Leaves out a launcher that is known to be broken. PATH holds only git's folder, as a desktop app's might. */
function probeLauncher(
  repository: Repository,
  { agent, inspection }: Installation,
  { verb, shell }: InstalledHook,
): Promise<ProbeRun> | undefined {
  const { env } = repository;
  const isUserWide = inspection.scopes.includes('user');
  const path = launcherPath(isUserWide ? { user: env } : repository);
  if (inspection.findings.some(({ file }) => file === path)) return undefined;
  const { args } = hookInvocation(agent.provider, verb, shell, isUserWide ? 'user' : 'project');
  const PATH = dirname(findProgram('git', env) ?? '/');
  return probe(repository, (options) =>
    runProgram(IS_WINDOWS ? `${path}.cmd` : path, args.split(' '), { ...options, env: { ...options.env, PATH } }),
  );
}

async function probe({ workTree, env }: Repository, start: Start): Promise<ProbeRun> {
  const folder = mkdtempSync(join(tmpdir(), 'libra-probe-'));
  const replyPath = join(folder, 'reply');
  try {
    const result = await start({ cwd: workTree, env: { ...env, [PROBE_VARIABLE]: replyPath }, input: '{}\n' });
    return { ...result, reply: readLocal(Reply, replyPath) };
  } finally {
    removeTree(folder);
  }
}

function problemWith(name: string, what: string, run: ProbeRun, answer = ''): Check | undefined {
  const { isSuccess, stderr, reply } = run;
  const stdout = run.stdout.trim() === answer ? '' : run.stdout;
  const said = (stderr || stdout).trim().slice(0, 200);
  if (reply?.problem) {
    const hint = 'Check the path, its permissions and free disk space, and any other problem listed here.';
    return failed(name, `a hook could not record: ${reply.problem}`, hint);
  }
  if (reply && isSuccess && stdout === '') return undefined;
  if (reply) return failed(name, `${what} ${isSuccess ? 'prints to the agent' : 'fails'}: ${said}`, REINSTALL);
  if (said) return failed(name, `${what} does not reach libra: ${said}`, REINSTALL);
  return failed(name, `${what} does not find libra`, `Run \`libra enable\`. If this stays: ${REINSTALL}`);
}
