import { posix } from 'node:path';
import type { Act, CommitCall, Write } from '../../evidence/evidence.ts';
import { hashOfKey, isDistinctive, mayBeSamePath } from '../../evidence/keys.ts';
import type { Database } from '../../support/sqlite/database.ts';
import {
  findAuthor,
  findCommitCalls,
  type Author,
  findWritesBy,
  findWritesNamed,
  findWrittenLines,
  type SessionAct,
  type WrittenLines,
} from '../../index/evidence.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { addTo, cached } from '../../support/collections.ts';

/** A line that more sessions wrote does not lead to any of them. */
const MOST_WRITERS = 4;

/** How much of a file a write to another path must hold, unless the file is smaller. */
const LEAST_SHARED_LENGTH = 64;

/** An act together with the session that made it. One command has one object for each session. */
export type Signed<Kind extends Act = Write> = Kind & { readonly session: Author };

/** A file whose writers are wanted. */
export interface WantedFile {
  readonly paths: readonly string[];
  readonly keys: readonly string[];
}

/** Gives the stems of the sessions that wrote a line. */
type WritersOf = (key: string) => readonly string[];

/** Finds in the index what sessions wrote to a file, and the calls that made commits. */
export class EvidenceFinder {
  /** When the first session wrote; no older commit has an agent's lines. */
  readonly since: number;
  readonly #sessions: Sessions;
  readonly #written: readonly WrittenLines[];
  readonly #authors = new Map<string, Author>();
  readonly #byName = new Map<string, Signed[]>();
  readonly #bySession = new Map<string, Signed[]>();

  private constructor(sessions: Sessions, written: readonly WrittenLines[]) {
    this.#sessions = sessions;
    this.#written = written;
    this.since = written.reduce((first, { since }) => Math.min(first, since), Infinity);
  }

  static async open(sessions: Sessions): Promise<EvidenceFinder> {
    return new EvidenceFinder(sessions, await sessions.query(findWrittenLines));
  }

  /** For each file, the writes to its paths, and those to other paths that share its rare lines; the earliest first. */
  writesTo(files: readonly WantedFile[]): Promise<Signed[][]> {
    const writersOf = this.#writersOf(files.flatMap(({ keys }) => keys.filter(isDistinctive)));
    return this.#sessions.query((database) => files.map((file) => this.#writesTo(database, file, writersOf)));
  }

  /** The `git commit` calls that were running at some time from `from` to `to`, the earliest first. */
  commitCalls(from: number, to: number): Promise<Signed<CommitCall>[]> {
    return this.#sessions.query((database) => this.#signed(database, findCommitCalls(database, from, to)).sort(byTime));
  }

  #writesTo(database: Database, { paths, keys }: WantedFile, writersOf: WritersOf): Signed[] {
    const isHere = ({ path }: Signed): boolean => paths.some((wanted) => mayBeSamePath(wanted, path));
    const here = [...new Set(paths.map((path) => posix.basename(path)))]
      .flatMap((name) => cached(this.#byName, name, () => this.#signed(database, findWritesNamed(database, name))))
      .filter(isHere);

    const rare = new Set(keys.filter((key) => isDistinctive(key) && writersOf(key).length <= MOST_WRITERS));
    const least = Math.min(LEAST_SHARED_LENGTH, lengthOf([...rare]) / 2);
    const sharesEnough = (shared: readonly string[]): boolean => shared.length > 0 && lengthOf(shared) >= least;
    const sharedBy = new Map<string, string[]>();
    for (const key of rare) for (const stem of writersOf(key)) addTo(sharedBy, stem, key);
    const others = [...sharedBy]
      .filter(([, shared]) => sharesEnough(shared))
      .flatMap(([stem]) => cached(this.#bySession, stem, () => this.#signed(database, findWritesBy(database, stem))))
      .filter((write) => !isHere(write) && sharesEnough(write.keys.filter((key) => rare.has(key))));
    return [...here, ...others].sort(byTime);
  }

  #writersOf(keys: readonly string[]): WritersOf {
    const hashes = new Map(keys.map((key) => [key, hashOfKey(key)]));
    const writers = new Map(Array.from(hashes.values(), (hash): [number, string[]] => [hash, []]));
    for (const { stem, hashes: written } of this.#written) for (const hash of written) writers.get(hash)?.push(stem);
    return (key) => writers.get(hashes.get(key) ?? 0) ?? [];
  }

  #signed<Kind extends Act>(database: Database, acts: readonly SessionAct<Kind>[]): Signed<Kind>[] {
    return acts.map(({ stem, act }) => ({
      ...act,
      session: cached(this.#authors, stem, () => findAuthor(database, stem)),
    }));
  }
}

function byTime(a: Act, b: Act): number {
  return a.at - b.at;
}

function lengthOf(keys: readonly string[]): number {
  return keys.reduce((sum, key) => sum + key.length, 0);
}
