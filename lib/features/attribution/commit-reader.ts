import { readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import { parseCommit } from '../../git/tree.ts';
import { hasCode } from '../../model/errors.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { batches, cached, groupBy, mapConcurrently } from '../../support/collections.ts';
import { ifExists } from '../../support/files.ts';
import { changeOf } from './change.ts';
import { keysOf, mayBeSamePath } from '../../evidence/keys.ts';
import type { Revision } from './match/destination.ts';
import type { FileChange } from './match/state.ts';
import { filesInPatch, parsePatch, type FilePatch } from '../../text/diff.ts';

/** git gives an id of zeros to lines that are not committed yet, and to the missing side of a change. */
export function isNullId(oid: string): boolean {
  return /^0+$/.test(oid);
}

/** Times are in milliseconds, rounded down to a second. */
export interface Commit {
  readonly oid: string;
  readonly parent?: string;
  readonly author: string;
  readonly authoredAt: number;
  readonly committedAt: number;
  readonly subject: string;
}

/** A larger file counts as binary. */
const MAX_FILE_BYTES = 8 * 1024 * 1024;

/** The lines around a change help to tell which write it came from. */
const DIFF = ['-p', '-M', '-U8', '--no-ext-diff', '--no-textconv', '--ignore-submodules'];
const SETTINGS = ['-c', `core.bigFileThreshold=${MAX_FILE_BYTES}`, '-c', 'diff.suppressBlankEmpty=false'];
/** A user's own attributes may mark text as `-diff`. Only a diff of the work tree needs them, for line ends. */
const NO_USER_ATTRIBUTES = ['-c', 'core.attributesFile=/dev/null'];

/** Reads commits and what they changed. */
export class CommitReader {
  readonly #repository: Repository;
  readonly #store: TraceStore;
  readonly #report: (problem: string) => void;

  constructor(store: TraceStore, report: (problem: string) => void) {
    this.#repository = store.repository;
    this.#store = store;
    this.#report = report;
  }

  /** Undefined if `name` is no commit, as with the parents at the edge of a shallow clone. */
  async commit(name: string): Promise<Commit | undefined> {
    const named = await this.#store.objects.read(name);
    const object = named?.type === 'tag' ? await this.#store.objects.read(`${named.oid}^{commit}`) : named;
    if (object?.type !== 'commit') return undefined;
    const { parents, author, authoredAt, committedAt, message } = parseCommit(object.content);
    const [firstParagraph = ''] = message.split('\n\n', 1);
    const subject = firstParagraph.trim().replaceAll('\n', ' ');
    return { oid: object.oid, parent: parents[0], author, authoredAt, committedAt, subject };
  }

  /** What each commit changed since its `parent`, in `paths` or anywhere. */
  async changes(commits: readonly Commit[], paths: readonly string[] = []): Promise<Map<string, FileChange[]>> {
    const wanted = paths.map(literally);
    const output = await this.#diff(commits, DIFF, wanted).catch(async (error: unknown) => {
      if (!hasCode(error, 'git-failed')) throw error;
      return (await mapConcurrently(commits, 2, (commit) => this.#diffOfWhatIsHere(commit, wanted))).join('');
    });
    const parts = `\n${output}`.split(/\n([0-9a-f]{40,64})(?=\n)/);
    const patches = new Map(batches(parts.slice(1), 2).map(([oid, patch]) => [oid, patch]));
    const parsed = commits.map(
      async ({ oid, parent = `${oid}^` }) => [oid, await this.#parse(patches.get(oid) ?? '', parent)] as const,
    );
    return new Map(await Promise.all(parsed));
  }

  /** A commit's diff as people read it. */
  async patches(commit: Commit): Promise<FilePatch[]> {
    return filesInPatch(await this.#diff([commit], [...DIFF, '-U3'], []));
  }

  /** The ids of those commits that change any of these files, as a session named them. */
  async touching(commits: readonly Commit[], paths: readonly string[]): Promise<Set<string>> {
    const byName = groupBy(new Set(paths), (path) => posix.basename(path));
    const parts = (await this.#diff(commits, ['-r', '-z', '--name-only'], [])).split('\0');
    const oids = new Set(commits.map(({ oid }) => oid));
    const found = new Set<string>();
    let current = '';
    for (const part of parts) {
      if (oids.has(part)) current = part;
      else if (byName.get(posix.basename(part))?.some((path) => mayBeSamePath(part, path))) found.add(current);
    }
    return found;
  }

  async uncommitted(paths: readonly string[]): Promise<FileChange[]> {
    return this.#parse(
      await git(this.#repository, [...SETTINGS, 'diff-index', ...DIFF, 'HEAD', '--', ...paths.map(literally)]),
      'HEAD',
    );
  }

  async revision({ oid, parent, authoredAt, committedAt }: Commit): Promise<Revision> {
    // git blame names no parent for the commit that adds a file.
    const before = await this.commit(parent ?? (isNullId(oid) ? 'HEAD' : `${oid}^`));
    const files = new Map<string, Promise<Set<string> | undefined>>();
    const keysIn = (commit: string, path: string): Promise<Set<string> | undefined> =>
      cached(files, commit + path, () =>
        this.#content(commit, path).then((data) => data && new Set(keysOf(data.toString()))),
      );
    return {
      since: before && before.committedAt + 1000,
      authored: authoredAt + 1000,
      until: committedAt + 1000,
      keysAt: (path) => keysIn(oid, path),
      keysBefore: async (path) => before && keysIn(before.oid, path),
    };
  }

  async #diff(commits: readonly Commit[], options: readonly string[], pathspecs: readonly string[]): Promise<string> {
    const input = commits.map(({ oid, parent }) => `${parent ? `${oid} ${parent}` : oid}\n`).join('');
    const args = [...SETTINGS, ...NO_USER_ATTRIBUTES, 'diff-tree', '--stdin', '--root', ...options, '--', ...pathspecs];
    return input === '' ? '' : git(this.#repository, args, { input });
  }

  /** A partial clone may lack some files, and have no way to fetch them. */
  async #diffOfWhatIsHere(commit: Commit, pathspecs: readonly string[]): Promise<string> {
    const listing = await this.#diff([commit], ['-r', '-z', '--ignore-submodules'], pathspecs);
    const absent: string[] = [];
    for (const [, from = '', to = '', path = ''] of listing.matchAll(/:\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)/g)) {
      const sides = [from, to].filter((oid) => !isNullId(oid)).map((oid) => this.#store.checker.read(oid));
      if ((await Promise.all(sides)).includes(undefined)) absent.push(path);
    }
    for (const path of absent)
      this.#report(`${path} is left out of ${commit.oid.slice(0, 8)}: this clone lacks its content`);
    return this.#diff([commit], DIFF, [...pathspecs, ...absent.map((path) => `:(exclude,literal)${path}`)]);
  }

  /** `path` comes from a session, which may be anyone's, so one that leaves the repository is refused. */
  async #content(oid: string, path: string): Promise<Buffer | undefined> {
    if (/^\/|(?:^|\/)\.\.?(?:\/|$)|\p{Cc}/u.test(path)) return undefined;
    if (!isNullId(oid)) return (await this.#store.objects.read(`${oid}:${path}`))?.content;
    const file = join(this.#repository.workTree, path);
    const stats = ifExists(() => statSync(file));
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file) : undefined;
  }

  #parse(patch: string, parent: string | undefined): Promise<FileChange[]> {
    return Promise.all(
      parsePatch(patch).map(async (file) =>
        changeOf(file, parent && file.oldPath ? await this.#content(parent, file.oldPath) : undefined),
      ),
    );
  }
}

function literally(path: string): string {
  return `:(literal)${path}`;
}
