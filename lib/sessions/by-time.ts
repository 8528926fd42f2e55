import { readFileSync } from 'node:fs';
import { tryWriteCache } from '../store/cache.ts';
import { localPath } from '../store/local.ts';
import { ifExists } from '../support/files.ts';
import { changedLines, countOf, linesWith } from '../support/lines.ts';
import type { SessionHandle } from './roster.ts';
import type { Sessions } from './sessions.ts';

/** What an index holds for one session. `text` is ASCII, on one line and with no tab. */
export interface Row {
  readonly at: string;
  readonly text: string;
}

export interface Indexing {
  /** The cache's file. It ends in a number that is raised whenever `describe` changes. */
  readonly name: string;
  readonly concurrency: number;
  /** Undefined leaves the session out. */
  describe(handle: SessionHandle): Promise<Row | undefined>;
}

/**
 * A row for each session, the latest first, for commands that show only the latest few. It is cached as a text that
 * is searched as it is, beside the listing that it was made from, and is mended only where refs have moved.
 */
export class ByTime {
  readonly #sessions: Sessions;
  /** `<time>\t<line of the listing>\t<text>\n` */
  readonly #rows: string;

  private constructor(sessions: Sessions, rows: string) {
    this.#sessions = sessions;
    this.#rows = rows;
  }

  static async load(sessions: Sessions, indexing: Indexing): Promise<ByTime> {
    const { roster, store } = sessions;
    const path = localPath(store.repository, 'cache', indexing.name);
    const [known = '', saved = '', end] = (ifExists(() => readFileSync(path, 'latin1')) ?? '').split('\0');
    const [listing, rows] = end === indexing.name ? [known, saved] : ['', ''];
    if (listing === roster.listing) return new ByTime(sessions, rows);

    const { removed, added } = changedLines(listing, roster.listing);
    const { rows: described, failed } = await describeAll(sessions, added, indexing);
    const mended = merged(rows, new Set(removed), described);
    // A session that could not be read is left out of the saved listing, so that it is tried and reported again.
    const covered = failed.reduce((text, line) => text.replace(`${line}\n`, ''), roster.listing);
    if (!roster.hasUnsealed) tryWriteCache(path, Buffer.from([covered, mended, indexing.name].join('\0'), 'latin1'));
    return new ByTime(sessions, mended);
  }

  /** How often `part` occurs; with none, how many rows there are. */
  count(part = '\n'): number {
    return countOf(this.#rows, part);
  }

  /** The latest first; with `part`, at least all whose text holds it. */
  *rows(part?: string): Generator<Row & { readonly handle: SessionHandle }> {
    for (const row of linesWith(this.#rows, part)) {
      const [at = '', line = '', text = ''] = row.split('\t');
      const handle = this.#sessions.roster.handleOf(line);
      if (handle) yield { at, handle, text };
    }
  }
}

async function describeAll(
  sessions: Sessions,
  lines: readonly string[],
  indexing: Indexing,
): Promise<{ rows: string[]; failed: string[] }> {
  const rows = await sessions.mapReadable(lines, indexing.concurrency, async (line) => {
    const handle = sessions.roster.handleOf(line);
    const row = handle && (await indexing.describe(handle));
    return row ? `${row.at}\t${line}\t${row.text}` : '';
  });
  return { rows: rows.flatMap((row) => row || []), failed: lines.filter((_, index) => rows[index] === undefined) };
}

function merged(rows: string, removed: ReadonlySet<string>, added: readonly string[]): string {
  const isKept = (row: string): boolean => row !== '' && !removed.has(row.split('\t', 2)[1] ?? '');
  const all = rows.split('\n').filter(isKept).concat(added);
  return all.length === 0 ? '' : `${all.sort((a, b) => (a < b ? 1 : -1)).join('\n')}\n`;
}
