import { readFileSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import { LibraError } from '../model/errors.ts';
import type { AgentTraceEvent } from '../model/event.ts';
import { parseRecords } from '../model/record.ts';
import type { SessionHandle } from '../sessions/sessions.ts';
import { localPath, refOf, sessionOfRef, TRACES } from '../store/layout.ts';
import type { TraceStore } from '../store/trace-store.ts';
import { mapConcurrently } from '../support/collections.ts';
import { ifExists, writePrivate } from '../support/files.ts';
import { isCheckpoint } from './checkpoint.ts';
import { PathList } from './path-list.ts';

/** A session that has checkpoints. */
export interface Holder {
  readonly session: SessionHandle;
  /** The time of its latest. */
  readonly at: string;
  readonly ids: readonly string[];
}

const CACHE = 'checkpoints-2';

/**
 * Which sessions have which checkpoints. It is two texts that are searched as they are, and mended only where refs
 * have moved, since even one object for each of many sessions would take longer to make than all the rest.
 */
export class Catalogue {
  /** Why sessions were left out. One damaged session never hides the others. */
  readonly problems: string[] = [];
  /** `<ref>\t<commit>\n` for each session. */
  #refs = '';
  /** `<time>\t<ref>\t<commit>\t <id> <id>…\n` for each holder, the latest first. */
  #holders = '';
  #unsealed: readonly SessionHandle[] = [];

  async load(store: TraceStore): Promise<void> {
    const listing = git(store.repository, ['for-each-ref', '--format=%(refname)\t%(objectname)', TRACES]);
    this.#readCache(store.repository);
    const [known, refs] = [this.#refs, await listing];
    if (known === refs) return;
    const asList = (text: string): PathList => new PathList(text.replaceAll('\n', '\0'));
    const { added, removed } = asList(known).compare(asList(refs));
    this.#refs = refs;
    await this.#replace(
      store,
      [...removed],
      [...added].flatMap((line) => sessionOf(line) ?? []),
    );
    if (this.problems.length === 0) this.#writeCache(store.repository);
  }

  /** Adds what the journal holds. */
  async addUnsealed(store: TraceStore, handles: readonly SessionHandle[]): Promise<void> {
    this.#unsealed = handles.filter(({ unsealed }) => unsealed);
    if (this.#unsealed.length > 0) await this.#replace(store, this.#unsealed.map(nameOf), this.#unsealed);
  }

  /** How many checkpoints there are. */
  get total(): number {
    let count = 0;
    for (let at = this.#holders.indexOf(' '); at >= 0; at = this.#holders.indexOf(' ', at + 1)) count++;
    return count;
  }

  /** The latest first; with `prefix`, only those with an id that starts so. */
  *holders(prefix = ''): Generator<Holder> {
    for (const line of linesWith(this.#holders, ` ${prefix}`)) {
      const [at = '', ref, commit, ids = ''] = line.split('\t');
      const name = `${ref}\t${commit}`;
      const session = this.#unsealed.find((handle) => nameOf(handle) === name) ?? sessionOf(name);
      if (session) yield { session, at, ids: ids.split(' ').slice(1) };
    }
  }

  /** The sealed sessions that `prefix` may mean, and perhaps others. */
  sessionsLike(prefix: string): SessionHandle[] {
    const [start = ''] = /^[\w-]*/.exec(prefix) ?? [];
    return [...linesWith(this.#refs, `/${start}`)].flatMap((line) => sessionOf(line) ?? []);
  }

  async #replace(store: TraceStore, removed: readonly string[], added: readonly SessionHandle[]): Promise<void> {
    const lines = await mapConcurrently(added, 64, (session) =>
      holderLine(store, session).catch((error: unknown) => {
        if (!(error instanceof LibraError) || error.code === 'git-missing') throw error;
        this.problems.push([error.message, ...error.hints].join('. '));
        return '';
      }),
    );
    const gone = new Set(removed);
    const isKept = (line: string): boolean => !gone.has(line.slice(line.indexOf('\t') + 1, line.lastIndexOf('\t')));
    const kept = this.#holders.split('\n').filter(isKept);
    this.#holders = `${kept.concat(lines).filter(Boolean).sort().reverse().join('\n')}\n`;
  }

  #readCache(repository: Repository): void {
    const text = ifExists(() => readFileSync(localPath(repository, 'cache', CACHE), 'latin1')) ?? '';
    const [refs, holders, end] = text.split('\0');
    if (refs !== undefined && holders !== undefined && end === CACHE) [this.#refs, this.#holders] = [refs, holders];
  }

  #writeCache(repository: Repository): void {
    try {
      writePrivate(
        localPath(repository, 'cache', CACHE),
        Buffer.from([this.#refs, this.#holders, CACHE].join('\0'), 'latin1'),
      );
    } catch {
      // A read-only or full disk only makes the next read slower.
    }
  }
}

function nameOf(session: SessionHandle): string {
  return `${refOf(session)}\t${session.commit ?? ''}`;
}

function sessionOf(name: string): SessionHandle | undefined {
  const [ref = '', commit] = name.split('\t');
  const session = sessionOfRef(ref);
  return session && { ...session, commit };
}

function* linesWith(text: string, part: string): Generator<string> {
  for (let at = text.indexOf(part); at >= 0;) {
    const end = text.indexOf('\n', at + 1);
    if (end < 0) return;
    yield text.slice(text.lastIndexOf('\n', at) + 1, end);
    at = text.indexOf(part, end);
  }
}

async function holderLine(store: TraceStore, session: SessionHandle): Promise<string> {
  const { commit, unsealed = [] } = session;
  const segments = commit === undefined ? [] : await store.segments({ ...session, commit });
  const sealed = await mapConcurrently(segments, 4, async (oid): Promise<AgentTraceEvent[]> => {
    const content = (await store.objects.read(oid))?.content;
    // Most segments have none, and are not worth parsing.
    return content?.includes('"checkpoint"')
      ? parseRecords(content.toString(), session).records.filter(isCheckpoint)
      : [];
  });
  const records = [...sealed.flat(), ...unsealed.flatMap((entry) => entry.records.filter(isCheckpoint))];
  const latest = records
    .map(({ at }) => at)
    .sort()
    .at(-1);
  return latest === undefined
    ? ''
    : `${latest}\t${nameOf(session)}\t ${[...new Set(records.map(({ id }) => id))].join(' ')}`;
}
