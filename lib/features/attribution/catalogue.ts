import type { SessionHandle } from '../../sessions/roster.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { readCache, writeCache } from '../../store/cache.ts';
import { stemOf } from '../../store/layout.ts';
import { addTo, compareText, mapConcurrently } from '../../support/collections.ts';
import { mayBeSamePath } from '../../evidence/keys.ts';
import { MARK, type Act, type CommitCall, type Evidence, type Signed } from '../../evidence/evidence.ts';

/** The number is raised whenever the evidence or its cards change. */
const CACHE = 'attribution-2';

/** Lines that are shorter, or that more sessions wrote, do not lead to a session. */
const TELLING_LENGTH = 16;
const MOST_WRITERS = 4;
/** How much of a file a write to another path must hold, unless the file is smaller. */
const LEAST_SHARED_LENGTH = 64;

/** What is read of every session, to tell whether its evidence is worth loading. */
interface Card {
  /** When it first wrote. */
  readonly since?: number;
  readonly paths: readonly string[];
  /** The 32-bit hashes of its telling lines, in base64. */
  readonly lines: string;
  readonly commits: readonly (readonly [at: number, end: number])[];
}

/** A file whose writers are wanted. */
export interface Wanted {
  readonly paths: readonly string[];
  readonly keys: readonly string[];
}

/** Finds the evidence about a file or a commit without reading the sessions that have none. */
export class Catalogue {
  /** When the first session wrote; no older commit has an agent's lines. */
  since = Infinity;
  readonly #sessions: Sessions;
  readonly #cards = new Map<SessionHandle, Card>();
  readonly #byName = new Map<string, { path: string; handle: SessionHandle }[]>();
  readonly #loaded = new Map<SessionHandle, Promise<Evidence | undefined>>();

  private constructor(sessions: Sessions) {
    this.#sessions = sessions;
  }

  static async open(sessions: Sessions): Promise<Catalogue> {
    const catalogue = new Catalogue(sessions);
    const lines = await sessions.derive({
      name: `${CACHE}/cards`,
      async compute(handle) {
        const evidence = await catalogue.#read(handle);
        return evidence && evidence.writes.length + evidence.commits.length > 0 ? JSON.stringify(cardOf(evidence)) : '';
      },
    });
    for (const [index, handle] of sessions.handles.entries()) {
      const line = lines[index];
      if (line) catalogue.#file(handle, JSON.parse(line) as Card);
    }
    return catalogue;
  }

  /** For each file, the writes to its paths, and those to other paths that share its rare lines; the earliest first. */
  writesTo(files: readonly Wanted[]): Promise<Signed[][]> {
    const writersOf = this.#writersOf(files.flatMap(({ keys }) => keys.filter(isTelling)));
    return mapConcurrently(files, 4, async ({ paths, keys }) => {
      const isHere = (path: string): boolean => paths.some((wanted) => mayBeSamePath(wanted, path));
      const named = paths.flatMap((path) => this.#byName.get(nameOf(path)) ?? []).filter(({ path }) => isHere(path));
      const rare = new Set(keys.filter((key) => isTelling(key) && writersOf(key).length <= MOST_WRITERS));
      const least = Math.min(LEAST_SHARED_LENGTH, lengthOf([...rare]) / 2);
      const sharesEnough = (shared: readonly string[]): boolean => shared.length > 0 && lengthOf(shared) >= least;
      const sharedBy = new Map<SessionHandle, string[]>();
      for (const key of rare) for (const handle of writersOf(key)) addTo(sharedBy, handle, key);
      const sharing = [...sharedBy].filter(([, shared]) => sharesEnough(shared)).map(([handle]) => handle);

      const here = await this.#acts(
        named.map(({ handle }) => handle),
        ({ writes }) => writes.filter(({ path }) => isHere(path)),
      );
      const others = await this.#acts(sharing, ({ writes }) =>
        writes.filter((write) => !isHere(write.path) && sharesEnough(write.keys.filter((key) => rare.has(key)))),
      );
      return withoutCopies([...here, ...others], ({ call, keys: [first], removed }) => call + (first ?? removed[0]));
    });
  }

  /** The `git commit` calls that were running at some time from `from` to `to`. */
  async commitCalls(from: number, to: number): Promise<Signed<CommitCall>[]> {
    const overlaps = (at: number, end: number): boolean => at <= to && end >= from;
    const handles = [...this.#cards].filter(([, card]) => card.commits.some(([at, end]) => overlaps(at, end)));
    const calls = await this.#acts(
      handles.map(([handle]) => handle),
      ({ commits }) => commits.filter(({ at, end }) => overlaps(at, end)),
    );
    return withoutCopies(calls, ({ call, text }) => call + text);
  }

  #file(handle: SessionHandle, card: Card): void {
    this.#cards.set(handle, card);
    this.since = Math.min(this.since, card.since ?? Infinity);
    for (const path of card.paths) addTo(this.#byName, nameOf(path), { path, handle });
  }

  #writersOf(keys: readonly string[]): (key: string) => SessionHandle[] {
    const hashes = new Map(keys.map((key) => [key, hashOf(key)]));
    const writers = new Map(Array.from(hashes.values(), (hash): [number, SessionHandle[]] => [hash, []]));
    for (const [handle, card] of this.#cards) {
      const bytes = Buffer.from(card.lines, 'base64');
      for (const hash of new Int32Array(new Uint8Array(bytes).buffer)) writers.get(hash)?.push(handle);
    }
    return (key) => writers.get(hashes.get(key) ?? 0) ?? [];
  }

  async #acts<Kind extends Act>(
    handles: SessionHandle[],
    pick: (evidence: Evidence) => Kind[],
  ): Promise<Signed<Kind>[]> {
    const found = await mapConcurrently([...new Set(handles)], 4, (handle) => this.#load(handle));
    return found.flatMap((evidence) =>
      evidence ? pick(evidence).map((act) => ({ ...act, session: evidence.session })) : [],
    );
  }

  #load(handle: SessionHandle): Promise<Evidence | undefined> {
    let evidence = this.#loaded.get(handle);
    if (!evidence) {
      const cached = readCache(this.#sessions.store.repository, `${CACHE}/${stemOf(handle)}`).get(handle.commit ?? '-');
      evidence = cached && !handle.unsealed ? Promise.resolve(JSON.parse(cached) as Evidence) : this.#read(handle);
      this.#loaded.set(handle, evidence);
    }
    return evidence;
  }

  async #read(handle: SessionHandle): Promise<Evidence | undefined> {
    const session = await this.#sessions.tryRead(handle);
    const evidence = session && (await import('../../evidence/collect.ts')).collectEvidence(session);
    if (evidence && handle.commit !== undefined && !handle.unsealed) {
      const cache = new Map([[handle.commit, JSON.stringify(evidence)]]);
      writeCache(this.#sessions.store.repository, `${CACHE}/${stemOf(handle)}`, cache);
    }
    return evidence;
  }
}

function cardOf({ writes, commits }: Evidence): Card {
  const written = writes.flatMap(({ keys, marks }) =>
    keys.filter((key, i) => marks[i] !== MARK.kept && isTelling(key)),
  );
  return {
    since: writes[0]?.at,
    paths: [...new Set(writes.map(({ path }) => path))],
    lines: Buffer.from(Int32Array.from(new Set(written.map(hashOf))).buffer).toString('base64'),
    commits: commits.map(({ at, end }) => [at, end]),
  };
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function lengthOf(keys: readonly string[]): number {
  return keys.reduce((sum, key) => sum + key.length, 0);
}

function isTelling(key: string): boolean {
  return key.length >= TELLING_LENGTH;
}

/** FNV-1a. A collision only loads a session in vain. */
function hashOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return hash;
}

/** A fork repeats the calls of the session that it continues, and outlasts it. Each call counts for the original. */
function withoutCopies<Kind extends Signed<Act>>(acts: readonly Kind[], identify: (act: Kind) => string): Kind[] {
  const firsts = new Map<string, Kind['session']>();
  return acts
    .toSorted(
      (a, b) =>
        a.at - b.at ||
        Number(a.session.origin === b.session.id) - Number(b.session.origin === a.session.id) ||
        compareText(a.session.last_event_at, b.session.last_event_at),
    )
    .filter((act) => {
      const identity = identify(act);
      if (!firsts.has(identity)) firsts.set(identity, act.session);
      return firsts.get(identity) === act.session;
    });
}
