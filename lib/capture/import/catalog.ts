import { existsSync } from 'node:fs';
import type { Repository } from '../../git/repository.ts';
import { Index } from '../../index/index.ts';
import { findListings, findPaths, putPath, type PathListing } from '../../index/transcripts.ts';

/**
 * Remembers whose transcripts each path holds, so that it is opened again only once it has changed, and which paths
 * are settled: another project's, or an older session's that libra holds in full. `status` passes over those, because
 * a `stat` of ten thousand files would take longer than the rest of its work. `doctor` and `import` look at them all.
 */
export class TranscriptCatalog implements Disposable {
  readonly #index: Index;
  readonly #settled: Set<string>;
  readonly #listings = new Map<string, PathListing>();
  readonly #changed = new Set<string>();

  private constructor(index: Index, settled: readonly string[]) {
    this.#index = index;
    this.#settled = new Set(settled);
  }

  static async open(repository: Repository): Promise<TranscriptCatalog> {
    const index = new Index(repository);
    return new TranscriptCatalog(index, await index.use((database) => findPaths(database, 'settled')));
  }

  /** Loads what is known of these paths, for `get`. */
  async load(paths: readonly string[]): Promise<void> {
    const known = paths.length > 0 ? await this.#index.use((database) => findListings(database, paths)) : [];
    for (const [path, listing] of known) this.#listings.set(path, listing);
  }

  async save(): Promise<void> {
    if (this.#changed.size === 0) return;
    await this.#index.tryWrite((database) => {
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

  /** Forgets the paths that are gone. Those with a listing in hand were just seen, and are not checked again. */
  async prune(): Promise<void> {
    for (const path of await this.#index.use((database) => findPaths(database, 'all'))) {
      if (!this.#listings.has(path) && !existsSync(path)) this.#changed.add(path);
    }
  }

  [Symbol.dispose](): void {
    this.#index[Symbol.dispose]();
  }
}
