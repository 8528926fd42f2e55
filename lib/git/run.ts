import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { LibraError, messageOf } from '../model/errors.ts';
import type { Env } from '../support/environment.ts';
import type { Repository } from './repository.ts';

export interface GitOptions {
  readonly input?: string | Uint8Array;
  readonly env?: Env;
}

export interface GitResult {
  readonly status: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Starts the system git in the repository. It takes no optional lock, so it never rewrites the index. */
export function spawnGit(repository: Repository, args: readonly string[], env?: Env): ChildProcessWithoutNullStreams {
  const child = spawn('git', args, {
    cwd: repository.workTree,
    env: { ...repository.env, GIT_OPTIONAL_LOCKS: '0', ...env },
    windowsHide: true,
  });
  // A git that exits early closes its input; its status tells why.
  child.stdin.on('error', () => undefined);
  return child;
}

/** Runs git to its end, whatever its exit status. */
export function tryGit(repository: Repository, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawnGit(repository, args, options.env);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.on('error', (error) => reject(cannotStartGit(error)));
    child.on('close', (status) => {
      resolve({ status: status ?? 128, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
    });
    child.stdin.end(options.input);
  });
}

/** Runs git and gives its output; any exit status but 0 is an error. */
export async function git(repository: Repository, args: readonly string[], options?: GitOptions): Promise<string> {
  const { status, stdout, stderr } = await tryGit(repository, args, options);
  if (status !== 0) throw gitFailed(args, stderr);
  return stdout.toString();
}

export function gitFailed(args: readonly string[], stderr: string): LibraError {
  const command = args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'));
  return new LibraError('git-failed', `git ${command} failed: ${stderr.trim() || 'it gave no reason'}`, {
    hint: 'Mend what git reports and try again; `libra agent doctor` checks what libra stored.',
  });
}

export function cannotStartGit(cause: unknown): LibraError {
  return new LibraError('git-missing', `cannot start git: ${messageOf(cause)}`, {
    hint: 'Install git 2.31 or later and put it on PATH.',
    cause,
  });
}
