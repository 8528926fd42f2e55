import { existsSync } from 'node:fs';
import type { IgnoredFiles } from '../../git/ignored.ts';
import { workTreesOf, type Repository } from '../../git/repository.ts';
import type { Withheld } from '../../model/event.ts';
import { pathMatcher } from '../../redact/guards/paths.ts';
import type { Redactor } from '../../redact/redactor.ts';
import { cached } from '../../support/collections.ts';
import { normalise, relativeToRoots } from '../../text/paths.ts';
import { realPathOf, repositoryHolding } from '../real-path.ts';
import type { Site } from './site.ts';
import type { UnnamedFiles } from './unnamed-files.ts';

/** The temporary folders of Linux, macOS and Windows. */
const TEMPORARY =
  /^(?:(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)|\/[a-z]:\/(?:Users\/[^/]+\/AppData\/Local|Windows)\/Temp)(?=\/|$)/i;

/** Decides which files' content belongs in this repository's sessions. */
export class Boundary {
  readonly #repository: Repository;
  readonly #redactor: Redactor;
  readonly #ignored: IgnoredFiles;
  readonly #workTrees: readonly string[];
  readonly #isListed: (path: string) => boolean;
  readonly #isListedOutside: (path: string) => boolean;
  readonly #reasons = new Map<string, Promise<Withheld | undefined>>();
  readonly #realPaths = new Map<string, string>();

  /** `alwaysRecord` holds patterns as in .gitignore. Those for files elsewhere start with `~/` or `/`. */
  constructor(repository: Repository, ignored: IgnoredFiles, redactor: Redactor) {
    const { alwaysRecord } = redactor;
    this.#redactor = redactor;
    this.#repository = repository;
    this.#ignored = ignored;
    this.#workTrees = workTreesOf(repository);
    this.#isListed = pathMatcher(alwaysRecord);
    this.#isListedOutside = pathMatcher(alwaysRecord.filter((pattern) => /^!?(?:~?\/|[a-z]:\/)/i.test(pattern)));
  }

  /** Why the content of this file, or of this folder, is not stored. `path` is as `normalise` spells it. */
  reasonFor(path: string, site: Site, cwd: string): Promise<Withheld | undefined> {
    return cached(this.#reasons, `${site.home}\0${cwd}\0${path}`, () => this.#judge(path, site, cwd));
  }

  /** Whether a program that works in this folder may print another project's files. */
  async isAnothers(folder: string, site: Site, cwd: string): Promise<boolean> {
    if (!site.isLocal || (await this.reasonFor(folder, site, cwd)) !== 'outside-repository') return false;
    return site.isVisited === true || repositoryHolding(folder) !== undefined;
  }

  /** Why the content of one of these files of the repository's, as they are now, is not stored. */
  async reasonAmong({ glob, withIgnored }: UnnamedFiles, site: Site, cwd: string): Promise<Withheld | undefined> {
    const { workTree, inside } = this.#locate(glob, site, cwd);
    if (inside === undefined) return undefined;
    const isNeverRecorded = (path: string): boolean =>
      this.#redactor.guardFor(`${this.#repository.workTree}/${path}`) === 'never-record';
    const others =
      this.#redactor.neverRecord.length > 0 ? await this.#ignored.matching(workTree, inside, 'others') : [];
    if (others.some(isNeverRecorded)) return 'never-record';
    const ignored = withIgnored ? await this.#ignored.matching(workTree, inside, 'ignored') : [];
    return ignored.some((path) => !this.#isListed(path)) ? 'ignored-file' : undefined;
  }

  async #judge(path: string, site: Site, cwd: string): Promise<Withheld | undefined> {
    const { real, workTree, inside } = this.#locate(path, site, cwd);
    if (inside === undefined)
      return this.#isWanted(path, site) || this.#isScratch(real, site) ? undefined : 'outside-repository';
    return !this.#isListed(inside) && (await this.#ignored.has(workTree, inside)) ? 'ignored-file' : undefined;
  }

  /** `inside` is relative to `workTree`, and undefined for a path outside the repository. */
  #locate(path: string, site: Site, cwd: string): { real: string; workTree: string; inside?: string } {
    const real = site.isLocal ? this.#realPath(path) : path;
    const inside = relativeToRoots(real, site.rootsFor([real], cwd));
    const root = inside ? real.slice(0, real.length - inside.length - 1) : real;
    const isRoot = (one: string): boolean => relativeToRoots(root, [one]) === '' && existsSync(one);
    return { real, inside, workTree: this.#workTrees.find(isRoot) ?? this.#repository.workTree };
  }

  #isWanted(path: string, { home }: Site): boolean {
    const inHome = home === undefined ? undefined : relativeToRoots(path, [home]);
    return this.#isListedOutside(path.slice(1)) || (inHome !== undefined && this.#isListedOutside(`~/${inHome}`));
  }

  /** Whether a file is in the temporary folder, and not in a home folder or a repository that is kept there, nor above this one. */
  #isScratch(path: string, { home, isLocal }: Site): boolean {
    const own = isLocal ? this.#repository.env.TMPDIR : undefined;
    const folders = [...(TEMPORARY.exec(path) ?? []), ...(own ? [this.#realPath(normalise(own, '/'))] : [])];
    const inTemporary = relativeToRoots(path, folders);
    if (inTemporary === undefined || /(?:^|\/)(?:home|Users)\/[^/]+\//.test(inTemporary)) return false;
    const inHome = home && relativeToRoots(path, [isLocal ? this.#realPath(home) : home]);
    if (inHome !== undefined && inHome.length <= inTemporary.length) return false;
    const isAbove = relativeToRoots(this.#repository.workTree, [path.replace(/\/[^/]*[*?].*/s, '')]) !== undefined;
    return !isLocal || (!isAbove && repositoryHolding(path) === undefined);
  }

  /** A link in the repository may lead out of it, and one elsewhere may lead in. */
  #realPath(path: string): string {
    return cached(this.#realPaths, path, () => realPathOf(path));
  }
}
