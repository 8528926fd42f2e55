import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { foldPath } from '../../evidence/keys.ts';
import { objectFormatOf, type Repository } from '../../git/repository.ts';
import { git, gitFailed, tryGit } from '../../git/run.ts';
import { typedPath } from '../../git/work-tree-path.ts';
import { LibraError, usageError } from '../../model/errors.ts';
import { ifExists } from '../../support/files.ts';
import { isNullId } from './commit-reader.ts';
import { unquotePath } from '../../text/diff.ts';

/** A file as one commit left it. Times are in milliseconds. */
export interface FileVersion {
  readonly oid: string;
  path: string;
  parent?: string;
  oldPath?: string;
  author: string;
  authoredAt: number;
  committedAt: number;
  subject: string;
}

export interface GitBlameLine {
  readonly line: number;
  readonly text: string;
  readonly version: FileVersion;
  /** Its number in that version. */
  readonly originalLine: number;
}

/** `blame.ignoreRevsFile` is a list, which only this flag can empty. */
const BLAME = ['blame', '--porcelain', '--no-textconv', '--no-ignore-revs-file'];

/** A path that the user typed, from the root of the work tree. */
export function blamedPath({ workTree }: Repository, cwd: string, typed: string): string {
  const path = typedPath(typed, cwd, [workTree]);
  if (path !== undefined) return path;
  throw new LibraError('not-found', `${typed} is outside the repository`, { hint: `Name a file under ${workTree}.` });
}

/** `ranges` are git's `-L` values. A file that git does not track yet is all uncommitted. */
export async function gitBlame(
  repository: Repository,
  path: string,
  ranges: readonly string[],
): Promise<GitBlameLine[]> {
  const args = [...BLAME, ...ranges.map((range) => `-L${range}`), '--', path];
  const { status, stdout, stderr } = await tryGit(repository, args);
  if (status === 0) return parseBlame(stdout.toString());
  if (/no such (?:path|ref)|Cannot lstat|cannot stat path|unsupported file type/i.test(stderr)) {
    const tracked = await trackedSpelling(repository, path);
    return tracked ? gitBlame(repository, tracked, ranges) : untracked(repository, path, ranges);
  }
  if (ranges.length === 0 || !/-L|has only/.test(stderr)) throw gitFailed(args, stderr);
  throw badRange(path, ranges, /has only \d+ lines?/.exec(stderr)?.[0]);
}

/** The name under which git tracks this very file, if that differs in case. */
async function trackedSpelling(repository: Repository, path: string): Promise<string | undefined> {
  const inodeOf = (file: string): bigint | undefined =>
    ifExists(() => lstatSync(join(repository.workTree, file), { bigint: true }))?.ino;
  const inode = inodeOf(path);
  if (inode === undefined || path === '') return undefined;
  const names = (await git(repository, ['ls-files', '-z', '--', `:(icase,literal)${path}`])).split('\0');
  if (names.includes(path)) return undefined;
  return names.find((name) => foldPath(name) === foldPath(path) && inodeOf(name) === inode);
}

function parseBlame(output: string): GitBlameLine[] {
  const lines: GitBlameLine[] = [];
  const versions = new Map<string, FileVersion>();
  for (const [, oid = '', original, final, headers = '', text = ''] of output.matchAll(
    /([0-9a-f]{40,64}) (\d+) (\d+)[^\n]*\n((?:[^\t][^\n]*\n)*)\t([^\n]*)\n/gy,
  )) {
    const known = versions.get(oid) ?? blank(oid, '');
    // A commit that gave lines from two paths names its path each time.
    const version = headers === '' ? known : withHeaders(known, headers);
    versions.set(oid, version);
    lines.push({ line: Number(final), text: text.replace(/\r$/, ''), version, originalLine: Number(original) });
  }
  return lines;
}

function withHeaders(known: FileVersion, headers: string): FileVersion {
  const version = { ...known };
  for (const [, name, value = ''] of headers.matchAll(/(\S+) ?([^\n]*)\n/g)) {
    if (name === 'author') version.author = value;
    else if (name === 'author-time') version.authoredAt = Number(value) * 1000;
    else if (name === 'committer-time') version.committedAt = Number(value) * 1000;
    else if (name === 'summary' && !isNullId(version.oid)) version.subject = value;
    else if (name === 'filename') version.path = unquotePath(value);
    else if (name === 'previous') {
      const space = value.indexOf(' ');
      [version.parent, version.oldPath] = [value.slice(0, space), unquotePath(value.slice(space + 1))];
    }
  }
  return version.path === known.path ? known : version;
}

function blank(oid: string, path: string): FileVersion {
  return { oid, path, author: 'Not Committed Yet', authoredAt: Date.now(), committedAt: Date.now(), subject: '' };
}

/** The lines of a file in the work tree, if it is there. */
export function workTreeLines(repository: Repository, path: string): string[] | undefined {
  const file = join(repository.workTree, path);
  if (!ifExists(() => lstatSync(file))?.isFile()) return undefined;
  const lines = readFileSync(file, 'utf8').split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

function untracked(repository: Repository, path: string, ranges: readonly string[]): GitBlameLine[] {
  const texts = workTreeLines(repository, path);
  if (!texts) {
    throw new LibraError('not-found', `${path || '.'} is not a file in this work tree`, {
      hint: 'Name a file, relative to the current folder.',
    });
  }
  const spans = ranges.map((range) => {
    const [, from, plus, to] = /^([1-9]\d*)(?:,(\+?)(\d*))?$/.exec(range) ?? [];
    if (from === undefined) throw badRange(path, ranges);
    if (Number(from) > texts.length) throw badRange(path, ranges, `has only ${texts.length} lines`);
    return [Number(from), to ? Number(to) + (plus ? Number(from) - 1 : 0) : Infinity] as const;
  });
  const version = blank('0'.repeat(objectFormatOf(repository) === 'sha1' ? 40 : 64), path);
  return texts
    .map((text, index) => ({ line: index + 1, text, version, originalLine: index + 1 }))
    .filter(({ line }) => spans.length === 0 || spans.some(([from, to]) => from <= line && line <= to));
}

function badRange(path: string, ranges: readonly string[], reason = `has no lines "${ranges.join(' ')}"`): LibraError {
  return usageError(
    `${path} ${reason}`,
    'Lines count from 1. `why` takes FILE:40-60, and `blame` -L 40,60 or -L 40,+5.',
  );
}
