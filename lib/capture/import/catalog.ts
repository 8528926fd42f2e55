import { existsSync } from 'node:fs';
import type { Repository } from '../../git/repository.ts';
import { Index } from '../../index/index.ts';
import { findListings, findSettledPaths, putPath, type PathListing } from '../../index/transcripts.ts';

/**
 * Remembers whose transcripts each path holds, so that it is opened again only once it has changed, and which paths
 * are settled: another project's, or an older session's that libra holds in full. `status` passes over those, because
 * a `stat` of ten thousand files would take longer than the rest of its work. `doctor` and `import` look at them all.
 */
export class TranscriptCatalog {
  readonly #repository: Repository;
  readonly #listings: Map<string, PathListing>;
  readonly #settled: Set<string>;
  readonly #changed = new Set<string>();

  private constructor(repository: Repository, listings: Map<string, PathListing>, settled: Set<string>) {
    this.#repository = repository;
    this.#listings = listings;
    this.#settled = settled;
  }

  /** A search that skips settled paths has no use for their listings. */
  static async load(repository: Repository, skipsSettled = false): Promise<TranscriptCatalog> {
    using index = new Index(repository);
    return await index.use(
      (database) =>
        new TranscriptCatalog(repository, findListings(database, !skipsSettled), findSettledPaths(database)),
    );
  }

  async save(): Promise<void> {
    if (this.#changed.size === 0) return;
    using index = new Index(this.#repository);
    await index.tryWrite((database) => {
      for (const path of this.#changed) putPath(database, path, this.get(path), this.isSettled(path));
    });
  }

  get(path: string): PathListing | undefined {
    return this.#listings.get(path);
  }

  set(path: string, listing: PathListing): void {
    this.#listings.set(path, listing);
    this.#settled.delete(path);
    this.#changed.add(path);
  }

  isSettled(path: string): boolean {
    return this.#settled.has(path);
  }

  setSettled(path: string, isSettled: boolean): void {
    if (!this.#listings.has(path) || this.isSettled(path) === isSettled) return;
    this.#settled[isSettled ? 'add' : 'delete'](path);
    this.#changed.add(path);
  }

  /** Forgets the paths that are gone. Those in `present` were just seen, and are not checked again. */
  prune(present: ReadonlySet<string>): void {
    for (const path of this.#listings.keys()) {
      if (!present.has(path) && !existsSync(path) && this.#listings.delete(path)) this.#changed.add(path);
    }
  }
}
