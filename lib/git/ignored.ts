import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync, lstatSync } from 'node:fs';
import { unlessSystemError } from '../model/errors.ts';
import { cached } from '../support/collections.ts';
import { findRepository, type Repository } from './repository.ts';
import { cannotStartGit, git, gitFailed, spawnGit } from './run.ts';

const KINDS = { ignored: ['--others', '--ignored'], others: ['--others', '--cached'] };

/** Tells which files git ignores. It starts one git for each work tree that it is asked about, and keeps the answers. */
export class IgnoredFiles {
  readonly #repository: Repository;
  readonly #workTrees = new Map<string, WorkTreeIgnores | undefined>();
  readonly #answers = new Map<string, Promise<boolean>>();
  readonly #listings = new Map<string, Promise<string[]>>();
  readonly #borders = new Map<string, boolean>();
  #latest = Promise.resolve<string[]>([]);

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** `path` is relative to the work tree at `root`, and need not exist. */
  has(root: string, path: string): Promise<boolean> {
    return cached(this.#answers, `${root}\0${path}`, () => this.#ask(root, path));
  }

  /** The ignored files, or all others, that are in a folder or match a glob. An empty `glob` is the whole work tree. */
  matching(root: string, glob: string, kind: keyof typeof KINDS): Promise<string[]> {
    const list = async (): Promise<string[]> => (await this.#workTreeAt(root)?.list(KINDS[kind], glob)) ?? [];
    // One at a time, since an import may ask for thousands.
    return cached(this.#listings, `${root}\0${glob}\0${kind}`, () => (this.#latest = this.#latest.then(list, list)));
  }

  #workTreeAt(root: string): WorkTreeIgnores | undefined {
    return cached(this.#workTrees, root, () => {
      const found = findRepository(root, this.#repository.env);
      return found && found.workTree !== found.gitDir ? new WorkTreeIgnores(found) : undefined;
    });
  }

  async #ask(root: string, path: string): Promise<boolean> {
    const workTree = this.#workTreeAt(root);
    if (!workTree || path === '' || path.includes('\0')) return false;
    const slashes = Array.from(path.matchAll(/\//g), ({ index }) => index);
    const end = slashes.find((index) => this.#isBorder(`${root}/${path.slice(0, index)}`));
    const own = path.slice(0, end);
    const forms = new Set([own, own.normalize('NFC'), own.normalize('NFD')]);
    if ((await Promise.all([...forms].map((form) => workTree.has(form)))).includes(true)) return true;
    return end !== undefined && existsSync(`${root}/${own}/.git`) && this.has(`${root}/${own}`, path.slice(end + 1));
  }

  /** git refuses a path beyond a symbolic link, and a nested repository has rules of its own. */
  #isBorder(folder: string): boolean {
    const isLink = (): boolean => lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
    return cached(this.#borders, folder, () => unlessSystemError(isLink) || existsSync(`${folder}/.git`));
  }

  [Symbol.dispose](): void {
    for (const workTree of this.#workTrees.values()) workTree?.close();
  }
}

interface Question {
  readonly resolve: (isMatched: boolean) => void;
  readonly reject: (error: unknown) => void;
}

/** Without the index, which git would search for every path, and in which a submodule makes it give up. */
const CHECK_IGNORE = ['check-ignore', '--no-index', '--stdin', '-z', '--verbose', '--non-matching'];
/** The fields of an answer: the file of patterns, the line, the pattern and the path. */
const ANSWER = /[^\0]*\0[^\0]*\0([^\0]*)\0[^\0]*\0/gy;

class WorkTreeIgnores {
  readonly #repository: Repository;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiting: Question[] = [];
  #unread = '';
  #failure?: Error;
  #tracked?: Promise<Set<string>>;

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#child = spawnGit(repository, CHECK_IGNORE);
    let stderr = '';
    this.#child.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-1000)));
    this.#child.stdout.setEncoding('latin1').on('data', (chunk: string) => this.#receive(chunk));
    this.#child.on('error', (error) => this.#fail(cannotStartGit(error)));
    this.#child.on('close', () => this.#fail(gitFailed(CHECK_IGNORE, stderr)));
  }

  async has(path: string): Promise<boolean> {
    if (this.#failure) throw this.#failure;
    const isMatched = await new Promise<boolean>((resolve, reject) => {
      // The questions of one tick go out in one write.
      if (!this.#child.stdin.writableCorked) {
        this.#child.stdin.cork();
        process.nextTick(() => this.#child.stdin.uncork());
      }
      this.#waiting.push({ resolve, reject });
      this.#child.stdin.write(`./${path}\0`);
    });
    return isMatched && !(await (this.#tracked ??= this.#listTracked())).has(path);
  }

  async list(flags: readonly string[], glob = ''): Promise<string[]> {
    // Brackets may be a choice of letters or a part of a name, and a star covers both. No argument can hold a NUL.
    const pathspec = `:(glob)${glob.replaceAll(/\[[^[/]*\]|\0/g, '*')}`;
    const paths = glob ? ['--', pathspec, `${pathspec}/**`] : [];
    const listing = await git(this.#repository, ['ls-files', '-z', '--exclude-standard', ...flags, ...paths]);
    return listing.split('\0').slice(0, -1);
  }

  close(): void {
    this.#child.stdin.end();
  }

  /** The files that a pattern matches and that git tracks all the same. */
  async #listTracked(): Promise<Set<string>> {
    return new Set(await this.list(['--cached', '--ignored']));
  }

  #receive(chunk: string): void {
    const text = this.#unread + chunk;
    let [end, count] = [0, 0];
    for (const { 0: answer, 1: pattern = '' } of text.matchAll(ANSWER)) {
      this.#waiting[count++]?.resolve(pattern !== '' && !pattern.startsWith('!'));
      end += answer.length;
    }
    this.#waiting.splice(0, count);
    this.#unread = text.slice(end);
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
  }
}
