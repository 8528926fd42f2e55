import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { LibraError, messageOf } from '../model/errors.ts';
import { builtin } from '../support/builtins.ts';
import type { Env } from '../support/environment.ts';
import type { Repository } from './repository.ts';

export interface GitOptions {
  readonly input?: string | Uint8Array;
  readonly env?: Env;
  /** Starts git in a process group of its own. */
  readonly detached?: boolean;
}

export interface GitResult {
  readonly status: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

export type GitConfig = Readonly<Record<string, string | number | boolean>>;

/** Has git sync what it writes. git reads the first setting since 2.36, and the second before. */
export const FSYNC: GitConfig = { 'core.fsync': 'objects,pack-metadata,reference', 'core.fsyncObjectFiles': true };

/** The arguments that set this configuration for one command. */
export function configArgs(config: GitConfig): string[] {
  return Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
}

/** Starts the system git in the repository. It takes no optional lock, so it never rewrites the index. */
export function spawnGit(
  repository: Repository,
  args: readonly string[],
  env?: Env,
  detached = false,
): ChildProcessWithoutNullStreams {
  const child = builtin('node:child_process').spawn('git', args, {
    cwd: repository.workTree,
    env: { ...repository.env, GIT_OPTIONAL_LOCKS: '0', ...env },
    detached,
    windowsHide: true,
  });
  // A git that exits early closes its input; its status tells why.
  child.stdin.on('error', () => undefined);
  return child;
}

/** Runs git to its end, whatever its exit status. */
export function tryGit(repository: Repository, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawnGit(repository, args, options.env, options.detached);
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
  // A newer git warns of the older setting in `FSYNC`, which is never why it failed.
  const reason = stderr.replaceAll(/^.*core\.fsyncObjectFiles.*\n/gm, '').trim();
  return new LibraError('git-failed', `git ${command} failed: ${reason || 'it gave no reason'}`, {
    hint: 'Mend what git reports and try again; `libra agent doctor` checks what libra stored.',
  });
}

export function cannotStartGit(cause: unknown): LibraError {
  return new LibraError('git-missing', `cannot start git: ${messageOf(cause)}`, {
    hint: 'Install git 2.31 or later and put it on PATH.',
    cause,
  });
}
