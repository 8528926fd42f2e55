import { spawn, type ChildProcess } from 'node:child_process';
import { statSync, truncateSync } from 'node:fs';
import { unlessSystemError } from '../model/errors.ts';
import { IS_WINDOWS } from '../support/system.ts';
import { removeFile } from '../support/open-files.ts';
import type { Repository } from './repository.ts';
import { resultOf, spawnGit, type GitOptions, type GitResult } from './run.ts';

export interface WatchOptions extends Omit<GitOptions, 'detached'> {
  readonly silenceMs: number;
  /** A scratch file, in which git logs its traffic. That shows life where git prints nothing, as in a small fetch. */
  readonly trafficLog: string;
}

const CHECKS_PER_LIMIT = 20;

/**
 * Runs a git command that talks to a remote. If for `silenceMs` it prints, sends and receives nothing, it is ended
 * with all that it started, such as ssh, and the result is `silent`.
 */
export async function tryGitUntilSilent(
  repository: Repository,
  args: readonly string[],
  { input, env, silenceMs, trafficLog }: WatchOptions,
): Promise<GitResult | 'silent'> {
  const tracing = { GIT_TRACE_PACKET: trafficLog, GIT_TRACE_PACKFILE: trafficLog };
  // Windows has no process groups, ends a child with its parent, and opens a window for the ssh of a detached git.
  const child = spawnGit(repository, args, { ...env, ...tracing }, !IS_WINDOWS);
  using _ = IS_WINDOWS ? undefined : tieToThisProcess(child, trafficLog);
  let quietChecks = 0;
  let isSilent = false;
  for (const stream of [child.stdout, child.stderr]) stream.on('data', () => (quietChecks = 0));
  // Checks are counted, and no clock is read, so that a machine that slept does not look like a silent remote.
  const timer = setInterval(() => {
    if (takeTraffic(trafficLog)) quietChecks = 0;
    if (++quietChecks <= CHECKS_PER_LIMIT) return;
    // If git has ended by itself, something that it left running has only kept the pipes open.
    const isRunning = child.exitCode === null && child.signalCode === null;
    if (isRunning) killGroup(child, isSilent ? 'SIGKILL' : 'SIGTERM');
    else for (const stream of [child.stdout, child.stderr]) stream.destroy();
    isSilent ||= isRunning;
  }, silenceMs / CHECKS_PER_LIMIT);
  try {
    const result = await resultOf(child, input);
    if (isSilent) killGroup(child, 'SIGKILL');
    return isSilent ? 'silent' : result;
  } finally {
    clearInterval(timer);
    removeFile(trafficLog);
  }
}

/** Whether anything was logged since the last call. The log is emptied, since it gets a copy of all that is fetched. */
function takeTraffic(log: string): boolean {
  const hasTraffic = Boolean(statSync(log, { throwIfNoEntry: false })?.size);
  if (hasTraffic) unlessSystemError(() => truncateSync(log));
  return hasTraffic;
}

function killGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  const { pid } = child;
  if (pid !== undefined && !unlessSystemError(() => process.kill(-pid, signal))) child.kill(signal);
}

/**
 * No signal to libra reaches git in its own process group. So a shell waits on a pipe from libra, and ends the group
 * if the pipe closes with no word, as it does however libra dies.
 */
function tieToThisProcess({ pid }: ChildProcess, trafficLog: string): Disposable | undefined {
  if (pid === undefined) return undefined;
  const script = 'read -r _ || { kill -s TERM -- "-$1"; rm -f "$2"; }';
  const guard = spawn('/bin/sh', ['-c', script, 'sh', String(pid), trafficLog], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without a shell, git only outlives a libra that is killed.
  for (const emitter of [guard, guard.stdin]) emitter.on('error', () => undefined);
  return { [Symbol.dispose]: () => void guard.stdin.end('\n') };
}
