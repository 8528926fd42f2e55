import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { LibraError, messageOf } from '../model/errors.ts';
import { builtin } from '../support/builtins.ts';
import type { Env } from '../support/environment.ts';
import { findProgram } from '../support/programs.ts';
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

/**
 * For a command that must not fetch what a partial clone lacks. Most gits before 2.45 ignore the first variable; the
 * second allows no protocol, so the fetch that they start fails before it connects.
 */
export const NO_FETCH: Env = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };

/** Overrides each setting that would change what git tells libra, or have it start one of the user's programs. */
const NEUTRAL_CONFIG = configArgs({
  'color.ui': false,
  'core.fsmonitor': '',
  'core.hooksPath': '/dev/null',
  'core.quotePath': true,
  'diff.algorithm': 'myers',
  'diff.indentHeuristic': true,
  'diff.orderFile': '/dev/null',
  'diff.renameLimit': 1000,
  'hook.reference-transaction.enabled': false,
  'i18n.logOutputEncoding': 'UTF-8',
  'mailmap.file': '/dev/null',
  'submodule.recurse': false,
});

/** The variables that would do the same. Others stay, since a credential helper may read any, such as `GIT_TOKEN`. */
const UNWANTED_VARIABLE =
  /^GIT_(?:\w+_PATHSPECS|\w+_DATE|ATTR_SOURCE|CONFIG|CURL_VERBOSE|DIFF_OPTS|EXTERNAL_DIFF|FLUSH|GRAFT_FILE|REDIRECT_\w+|REF_PARANOIA|SHALLOW_FILE|TRACE\w*)$/;

/** Messages in English, objects as they are stored, and no optional lock, so that git never rewrites the index. */
const NEUTRAL_ENV: Env = { LC_ALL: 'C', GIT_NO_REPLACE_OBJECTS: '1', GIT_OPTIONAL_LOCKS: '0' };

/** The arguments that set this configuration for one command. */
export function configArgs(config: GitConfig): string[] {
  return Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
}

/** Starts the system git in the repository, so that it answers the same whatever the user's settings. */
export function spawnGit(
  repository: Repository,
  args: readonly string[],
  env?: Env,
  detached = false,
): ChildProcessWithoutNullStreams {
  const options = { ...spawnOptions(repository, env), detached };
  const program = findGit(repository);
  if (!program) throw cannotStartGit('it is not on PATH');
  const child = builtin('node:child_process').spawn(program, [...NEUTRAL_CONFIG, ...args], options);
  // A git that exits early closes its input; its status tells why.
  child.stdin.on('error', () => undefined);
  return child;
}

/** For the rare need of code that cannot wait, such as a hook. Undefined if git fails. */
export function gitOutputSync(repository: Repository, args: readonly string[], env?: Env): string | undefined {
  const options = { ...spawnOptions(repository, env), encoding: 'utf8' } as const;
  const program = findGit(repository);
  if (!program) return undefined;
  const { status, stdout } = builtin('node:child_process').spawnSync(program, [...NEUTRAL_CONFIG, ...args], options);
  return status === 0 ? stdout : undefined;
}

function findGit({ env }: Repository): string | undefined {
  return findProgram('git', env, '.exe');
}

function spawnOptions(repository: Repository, env?: Env): { cwd: string; env: Env; windowsHide: boolean } {
  const inherited = Object.entries(repository.env).filter(([name]) => !UNWANTED_VARIABLE.test(name));
  return {
    cwd: repository.workTree,
    env: { ...Object.fromEntries(inherited), ...NEUTRAL_ENV, ...env },
    windowsHide: true,
  };
}

/** Runs git to its end, whatever its exit status. */
export async function tryGit(
  repository: Repository,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  return resultOf(spawnGit(repository, args, options.env, options.detached), options.input);
}

/** Gives a git that has just been started its input, and waits for its end. */
export function resultOf(child: ChildProcessWithoutNullStreams, input?: GitOptions['input']): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.on('error', (error) => reject(cannotStartGit(error)));
    child.on('close', (status) => {
      resolve({ status: status ?? 128, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
    });
    child.stdin.end(input);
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
    hint: 'Mend what git reports and try again; `libra doctor` checks what libra stored.',
  });
}

export function cannotStartGit(cause: unknown): LibraError {
  return new LibraError('git-missing', `cannot start git: ${messageOf(cause)}`, {
    hint: 'Install git 2.31 or later and put it on PATH.',
    cause,
  });
}
