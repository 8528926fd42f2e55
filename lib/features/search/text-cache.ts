import { closeSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionHandle } from '../../sessions/roster.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { localPath } from '../../store/local.ts';
import { listFolder, writePrivate } from '../../support/files.ts';
import { blocksOf, findHits, type Hit } from './passages.ts';
import type { Pattern } from './pattern.ts';
import { searchTextFile, textFileOf } from './text-file.ts';

/** Each session's text, ready to scan, in a file named by its commit. One that is missing or damaged is made again. */
export class TextCache {
  readonly #sessions: Sessions;
  readonly #folder: string;
  #hasGrown = false;

  constructor(sessions: Sessions) {
    this.#sessions = sessions;
    this.#folder = localPath(sessions.store.repository, 'cache', 'search-1');
  }

  /** Undefined if the session must be read first. */
  cachedHits(handle: SessionHandle, pattern: Pattern): Hit[] | undefined {
    const path = this.#pathOf(handle);
    const fd = path === undefined ? undefined : unlessDiskFails(() => openSync(path, 'r'));
    if (fd === undefined) return undefined;
    const hits = unlessDiskFails(() => searchTextFile(fd, pattern));
    closeSync(fd);
    return hits;
  }

  async freshHits(handle: SessionHandle, pattern: Pattern): Promise<Hit[]> {
    const { events = [], problems = [] } = (await this.#sessions.tryRead(handle)) ?? {};
    const blocks = blocksOf(events);
    const path = this.#pathOf(handle);
    // What was skipped may be mended without the commit changing.
    if (problems.length > 0) this.#sessions.problems.push(`session ${handle.id}: ${problems[0]}`);
    else if (path !== undefined) unlessDiskFails(() => writePrivate(path, textFileOf(blocks)));
    this.#hasGrown = true;
    return blocks.flatMap((block) => findHits(block, pattern) ?? []);
  }

  /** Removes the text of commits that sessions have moved on from. */
  prune(): void {
    if (!this.#hasGrown) return;
    const current = new Set(this.#sessions.handles.map(({ commit }) => commit));
    unlessDiskFails(() => {
      for (const name of listFolder(this.#folder)) if (!current.has(name)) rmSync(join(this.#folder, name));
    });
  }

  #pathOf({ commit, unsealed }: SessionHandle): string | undefined {
    return commit === undefined || unsealed ? undefined : `${this.#folder}/${commit}`;
  }
}

/** A read-only or full disk only makes the search slower. */
function unlessDiskFails<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
