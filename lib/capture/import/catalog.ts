import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { tryParse } from '../../agents/payload.ts';
import type { Repository } from '../../git/repository.ts';
import { unlessSystemError } from '../../model/errors.ts';
import type { Infer } from '../../model/schema.ts';
import { localPath } from '../../store/local.ts';
import { batches } from '../../support/collections.ts';
import { readText, writePrivate } from '../../support/files.ts';
import { tryParseJson } from '../../support/json.ts';

/** What an agent's source found at one path, when the path had this version. */
const Listing = v.object({
  agent: v.string(),
  version: v.string(),
  transcripts: v.array(
    v.object({ sessionId: v.string(), cwd: v.optional(v.string()), size: v.number(), modifiedAt: v.number() }),
  ),
});
export type Listing = Infer<typeof Listing>;

interface Row {
  /** As JSON, which is parsed only when it is asked for: `status` asks for few. */
  readonly listing: string;
  readonly isSettled: boolean;
}

const fileOf = (repository: Repository): string => localPath(repository, 'cache', 'transcripts-2');

/**
 * Remembers whose transcripts each path holds, so that it is opened again only once it has changed, and which paths
 * are settled: another project's, or an older session's that libra holds in full. `status` passes over those, because
 * a `stat` of ten thousand files would take longer than the rest of its work. `doctor` and `import` look at them all.
 */
export class TranscriptCatalog {
  readonly #repository: Repository;
  readonly #rows: Map<string, Row>;
  #hasChanged = false;

  private constructor(repository: Repository, rows: Map<string, Row>) {
    this.#repository = repository;
    this.#rows = rows;
  }

  static async load(repository: Repository): Promise<TranscriptCatalog> {
    const fields = unlessSystemError(() => readText(fileOf(repository)))?.split('\0') ?? [];
    const rows = new Map<string, Row>();
    for (const [path = '', listing, isSettled] of batches(fields, 3)) {
      if (listing) rows.set(path, { listing, isSettled: isSettled === 'true' });
    }
    return new TranscriptCatalog(repository, rows);
  }

  /** A read-only or full disk only makes the next search slower. */
  async save(): Promise<void> {
    if (!this.#hasChanged) return;
    const rows = Array.from(this.#rows, ([path, { listing, isSettled }]) => `${path}\0${listing}\0${isSettled}`);
    unlessSystemError(() => writePrivate(fileOf(this.#repository), rows.join('\0')));
  }

  get(path: string): Listing | undefined {
    const row = this.#rows.get(path);
    return row && tryParse(Listing, tryParseJson(row.listing));
  }

  set(path: string, listing: Listing): void {
    this.#put(path, { listing: JSON.stringify(v.parse(Listing, listing)), isSettled: false });
  }

  isSettled(path: string): boolean {
    return this.#rows.get(path)?.isSettled ?? false;
  }

  setSettled(path: string, isSettled: boolean): void {
    const row = this.#rows.get(path);
    if (row && row.isSettled !== isSettled) this.#put(path, { ...row, isSettled });
  }

  /** Forgets the paths that are gone. Those in `present` were just seen, and are not checked again. */
  prune(present: ReadonlySet<string>): void {
    for (const path of this.#rows.keys()) {
      if (!present.has(path) && !existsSync(path)) this.#hasChanged = this.#rows.delete(path);
    }
  }

  #put(path: string, row: Row): void {
    this.#rows.set(path, row);
    this.#hasChanged = true;
  }
}
