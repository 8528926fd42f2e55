import { existsSync } from 'node:fs';
import type { Transcript } from '../../agents/source.ts';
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
  #settled?: Set<string>;
  readonly #listings = new Map<string, PathListing>();
  readonly #changed = new Set<string>();

  constructor(repository: Repository) {
    this.#index = new Index(repository);
  }

  /** Loads what is known of these paths, and gives those that must be looked at. With no paths, the index stays shut. */
  async load(paths: readonly string[], skipsSettled = false): Promise<readonly string[]> {
    if (paths.length === 0) return paths;
    return this.#index.use((database) => {
      const settled = (this.#settled ??= new Set(findPaths(database, 'settled')));
      const wanted = skipsSettled ? paths.filter((path) => !settled.has(path)) : paths;
      for (const [path, listing] of findListings(database, wanted)) this.#listings.set(path, listing);
      return wanted;
    });
  }

  async save(): Promise<void> {
    if (this.#changed.size === 0) return;
    await this.#index.tryWrite((database) => {
      for (const path of this.#changed) putPath(database, path, this.get(path), this.#isSettled(path));
    });
  }

  get(path: string): PathListing | undefined {
    return this.#listings.get(path);
  }

  set(path: string, listing: PathListing): void {
    this.#listings.set(path, listing);
    this.#settled?.delete(path);
    this.#changed.add(path);
  }

  setChangedAt({ path, sessionId }: Transcript, changedAt: number | undefined): void {
    const listing = this.get(path);
    if (!listing) return;
    const transcripts = listing.transcripts.map((one) => (one.sessionId === sessionId ? { ...one, changedAt } : one));
    this.#listings.set(path, { ...listing, transcripts });
    this.#changed.add(path);
  }

  /** Settles a path without opening it. Its listing is of no version, so a full search opens it. */
  passOver(path: string, agent: string): void {
    if (!this.#listings.has(path)) this.set(path, { agent, version: '', transcripts: [] });
    this.setSettled(path, true);
  }

  #isSettled(path: string): boolean {
    return this.#settled?.has(path) ?? false;
  }

  setSettled(path: string, isSettled: boolean): void {
    if (!this.#listings.has(path) || this.#isSettled(path) === isSettled) return;
    this.#settled?.[isSettled ? 'add' : 'delete'](path);
    this.#changed.add(path);
  }

  /** Forgets the paths that are gone. Those with a listing in hand were just seen, and are not checked again. */
  async prune(): Promise<void> {
    if (this.#listings.size === 0) return;
    for (const path of await this.#index.use((database) => findPaths(database, 'all'))) {
      if (!this.#listings.has(path) && !existsSync(path)) this.#changed.add(path);
    }
  }

  [Symbol.dispose](): void {
    this.#index[Symbol.dispose]();
  }
}
