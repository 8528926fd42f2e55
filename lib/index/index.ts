import { existsSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { version } from '../../package.json';
import type { Repository } from '../git/repository.ts';
import { hasCode, isSystemError, unlessSystemError } from '../model/errors.ts';
import { localPath } from '../git/local.ts';
import { withLock } from '../store/lock.ts';
import { listFolder, makePrivateFolder, uniqueName } from '../support/files.ts';
import { moveFile, removeTree } from '../support/open-files.ts';
import { Database, isDatabaseError } from '../support/sqlite/database.ts';
import { LAYOUT, TABLES } from './tables.ts';

type Work<Result> = (database: Database) => Result | Promise<Result>;

/** Costs are stored, and each release brings its own prices. */
const FILE = `index-${version}-${LAYOUT}.sqlite`;

/**
 * Every finished write sets the file's modification time to this. Any other time shows that a writer was killed
 * halfway or that another program has changed the file, and SQLite would not notice all such damage by itself.
 */
const INTACT = new Date('2001-01-01T00:00:00Z');

/** Long enough for another command to build the index of a large store. */
const PATIENCE_MS = 20_000;

/** The one store of what is worked out from sessions. It can always be built again. Open it with `using`. */
export class Index implements Disposable {
  readonly #path: string;
  readonly #lock: string;
  #file?: { readonly database: Database; readonly inode: number };
  /** Stands in for a file that cannot be used. */
  #inMemory?: Database;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(repository: Repository) {
    this.#path = localPath(repository, 'cache', FILE);
    this.#lock = localPath(repository, 'locks', 'index');
  }

  /**
   * Runs `work` alone on the database. If the file is damaged, read-only or held by a stopped process, `work` runs
   * again on an empty database in memory, so it must first add whatever it needs and does not find.
   */
  use<Result>(work: Work<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      const done = this.#inMemory ? undefined : await this.#tryFile(work);
      return done ? done.result : work((this.#inMemory ??= await emptyDatabase(':memory:')));
    });
  }

  /** Makes a change that only saves later work, and so is dropped if the file cannot be used. */
  async tryWrite(change: (database: Database) => void): Promise<void> {
    await this.#inTurn(() => this.#tryFile((database) => database.write(() => change(database))));
  }

  /**
   * Deletes rows so that none of their bytes stays in the folder. If that fails, or `deleteRows` gives false, it removes
   * the whole index.
   */
  async erase(deleteRows: (database: Database) => boolean): Promise<void> {
    const erased = await this.#inTurn(() =>
      this.#tryFile((database) => {
        if (!deleteRows(database)) return false;
        const copy = join(dirname(this.#path), `${uniqueName()}.tmp`);
        database.copyTo(copy);
        this.#close();
        moveFile(copy, this.#path);
        utimesSync(this.#path, INTACT, INTACT);
        return true;
      }),
    );
    this.#emptyFolder(erased?.result ? FILE : undefined);
  }

  [Symbol.dispose](): void {
    this.#close();
    this.#inMemory?.[Symbol.dispose]();
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = Promise.allSettled([result]);
    return result;
  }

  async #tryFile<Result>(work: Work<Result>): Promise<{ result: Result } | undefined> {
    const locked = async (): Promise<{ result: Result }> => {
      try {
        return { result: await work(await this.#open()) };
      } catch (error) {
        this.#close();
        if (isDatabaseError(error)) unlessSystemError(() => this.#emptyFolder());
        throw error;
      }
    };
    try {
      return await withLock(this.#lock, locked, PATIENCE_MS);
    } catch (error) {
      if (isDatabaseError(error) || isSystemError(error) || hasCode(error, 'busy')) return undefined;
      throw error;
    }
  }

  async #open(): Promise<Database> {
    const path = this.#path;
    const stats = statSync(path, { throwIfNoEntry: false });
    const isIntact = stats?.mtimeMs === INTACT.getTime();
    // SQLite's own lock is a folder, which a killed process leaves behind. Under our lock, no one else can hold it.
    if (existsSync(`${path}.lock`)) removeTree(`${path}.lock`);
    if (isIntact && this.#file?.inode === stats.ino) return this.#file.database;
    this.#close();
    if (!isIntact) this.#emptyFolder();
    makePrivateFolder(dirname(path));
    const markIntact = (): void => utimesSync(path, INTACT, INTACT);
    const database = await (isIntact ? Database.open(path, markIntact) : emptyDatabase(path, markIntact));
    this.#file = { database, inode: statSync(path).ino };
    return database;
  }

  #close(): void {
    this.#file?.database[Symbol.dispose]();
    this.#file = undefined;
  }

  /** The caches of other releases are in the same folder, and hold captured text too. */
  #emptyFolder(kept?: string): void {
    const folder = dirname(this.#path);
    for (const name of listFolder(folder)) {
      if (!kept || !name.startsWith(kept)) removeTree(join(folder, name));
    }
  }
}

export async function emptyDatabase(path: string, onWritten?: () => void): Promise<Database> {
  const database = await Database.open(path, onWritten);
  database.write(() => database.define(TABLES));
  return database;
}
