import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import type { TraceStore } from '../store/trace-store.ts';
import { mapConcurrently } from '../support/collections.ts';
import { ifExists } from '../support/files.ts';
import { keyOf, keysOf } from './keys.ts';
import type { Revision } from './match/whereabouts.ts';
import type { FileChange, Line } from './match/scene.ts';
import { parsePatch, type FilePatch } from './patch.ts';

/** What git blame calls the lines that are not committed yet. */
export const UNCOMMITTED = '0'.repeat(40);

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

/** How many lines on each side of an added one help to tell which write it came from. */
const CONTEXT = 8;
/** Stands for the lines between, and matches nothing. */
const GAP: Line = { number: 0, key: '\n', added: false };

/** Each file comes as one hunk that holds all of it. */
const DIFF = ['-p', '-M', `-U${MAX_FILE_BYTES}`, '--no-ext-diff', '--no-textconv', '--ignore-submodules'];
const SETTINGS = ['-c', `core.bigFileThreshold=${MAX_FILE_BYTES}`, '-c', 'diff.suppressBlankEmpty=false'];

/** Reads commits and what they changed. */
export class History {
  readonly #repository: Repository;
  readonly #store: TraceStore;
  readonly #report: (problem: string) => void;
  /** Most lines recur in each version of a file. */
  readonly #keys = new Map<string, string>();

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
    const [header = '', message = ''] = object.content.toString().split('\n\n', 2);
    const [, author = '', authored] = /^author (.*?) ?<.*> (\d+)/m.exec(header) ?? [];
    return {
      oid: object.oid,
      parent: /^parent (\w+)/m.exec(header)?.[1],
      author,
      authoredAt: Number(authored ?? 0) * 1000,
      committedAt: Number(/^committer .*> (\d+)/m.exec(header)?.[1] ?? 0) * 1000,
      subject: message.trim().replaceAll('\n', ' '),
    };
  }

  /** What each commit changed since its `parent`, in `paths` or anywhere. */
  async changes(commits: readonly Commit[], paths: readonly string[] = []): Promise<Map<string, FileChange[]>> {
    const wanted = paths.map(literally);
    const output = await this.#diff(commits, DIFF, wanted).catch(async () =>
      (await mapConcurrently(commits, 2, (commit) => this.#diffOfWhatIsHere(commit, wanted))).join(''),
    );
    const parts = `\n${output}`.split(/\n([0-9a-f]{40})(?=\n)/);
    const changes = new Map<string, FileChange[]>();
    for (let i = 1; i < parts.length; i += 2) changes.set(parts[i] ?? '', this.#parse(parts[i + 1] ?? ''));
    return changes;
  }

  async uncommitted(paths: readonly string[]): Promise<FileChange[]> {
    return this.#parse(
      await git(this.#repository, [...SETTINGS, 'diff-index', ...DIFF, 'HEAD', '--', ...paths.map(literally)]),
    );
  }

  async revision({ oid, parent, authoredAt, committedAt }: Commit): Promise<Revision> {
    const before = parent === undefined ? undefined : await this.commit(parent);
    const files = new Map<string, Promise<Set<string> | undefined>>();
    const keysIn = (commit: string, path: string): Promise<Set<string> | undefined> => {
      const keys =
        files.get(commit + path) ??
        this.#content(commit, path).then((data) => data && new Set(keysOf(data.toString())));
      files.set(commit + path, keys);
      return keys;
    };
    return {
      since: before ? before.committedAt + 1000 : 0,
      authored: authoredAt + 1000,
      until: committedAt + 1000,
      keysAt: (path) => keysIn(oid, path),
      keysBefore: async (path) => before && keysIn(before.oid, path),
    };
  }

  async #diff(commits: readonly Commit[], options: readonly string[], pathspecs: readonly string[]): Promise<string> {
    const input = commits.map(({ oid, parent }) => `${parent ? `${oid} ${parent}` : oid}\n`).join('');
    const args = [...SETTINGS, 'diff-tree', '--stdin', '--root', ...options, '--', ...pathspecs];
    return input === '' ? '' : git(this.#repository, args, { input });
  }

  /** A partial clone may lack some files, and have no way to fetch them. */
  async #diffOfWhatIsHere(commit: Commit, pathspecs: readonly string[]): Promise<string> {
    const listing = await this.#diff([commit], ['-r', '-z', '--ignore-submodules'], pathspecs);
    const absent: string[] = [];
    for (const [, from = '', to = '', path = ''] of listing.matchAll(/:\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)/g)) {
      const sides = [from, to].filter((oid) => oid !== UNCOMMITTED).map((oid) => this.#store.checker.read(oid));
      if ((await Promise.all(sides)).includes(undefined)) absent.push(path);
    }
    for (const path of absent)
      this.#report(`${path} is left out of ${commit.oid.slice(0, 8)}: this clone lacks its content`);
    return this.#diff([commit], DIFF, [...pathspecs, ...absent.map((path) => `:(exclude,literal)${path}`)]);
  }

  /** `path` comes from a session, and may lead anywhere. */
  async #content(oid: string, path: string): Promise<Buffer | undefined> {
    if (/^\/|(?:^|\/)\.\.?(?:\/|$)|\p{Cc}/u.test(path)) return undefined;
    if (oid !== UNCOMMITTED) return (await this.#store.objects.read(`${oid}:${path}`))?.content;
    const file = join(this.#repository.workTree, path);
    const stats = ifExists(() => statSync(file));
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file) : undefined;
  }

  #parse(patch: string): FileChange[] {
    return parsePatch(patch).map((file) => this.#changeOf(file));
  }

  #changeOf({ path, oldPath, hunks: [hunk = []] }: FilePatch): FileChange {
    const lines: Line[] = [];
    const removed: string[] = [];
    const kept: string[] = [];
    let number = 0;
    /** How many kept lines have passed since the last added one. */
    let distance = Infinity;
    for (const text of hunk) {
      const sign = text[0];
      let key = this.#keys.get(text);
      if (key === undefined) this.#keys.set(text, (key = keyOf(text.slice(1))));
      if (sign === ' ') {
        kept.push(key);
        number++;
        if (++distance <= CONTEXT) lines.push({ number, key, added: false });
      } else if (sign === '+') {
        if (distance > CONTEXT) lines.push(...leadIn(kept, number, distance - CONTEXT));
        lines.push({ number: ++number, key, added: true });
        distance = 0;
      } else if (sign === '-' && key !== '') removed.push(key);
    }
    return { path, oldPath, lines, kept, removed };
  }
}

/** The context before an added line, out of the `skipped` kept lines that end at line `last`. */
function leadIn(kept: readonly string[], last: number, skipped: number): Line[] {
  const keys = kept.slice(-Math.min(skipped, CONTEXT));
  const lines = keys.map((key, index) => ({ number: last - keys.length + index + 1, key, added: false }));
  return skipped > CONTEXT && last > CONTEXT ? [GAP, ...lines] : lines;
}

function literally(path: string): string {
  return `:(literal)${path}`;
}
