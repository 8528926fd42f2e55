import { existsSync, readFileSync, statSync } from 'node:fs';
import { blobIdOf } from '../../git/blob-id.ts';
import { ObjectReader } from '../../git/object-reader.ts';
import { objectFormatOf, type Repository } from '../../git/repository.ts';
import { hasCode } from '../../model/errors.ts';
import { ifExists } from '../../support/files.ts';
import type { FileEntry } from '../scan/file-entry.ts';
import { flush, writeToStore } from './disk.ts';
import { snapshotsPath } from './folders.ts';

/** Files' raw bytes: private copies, or else blobs borrowed from the repository. Open it with `using`. */
export class BlobStore implements Disposable {
  /** The disk space that this has added to the store. */
  writtenBytes = 0;
  readonly #repository: Repository;
  readonly #format: string;
  readonly #objects: ObjectReader;
  readonly #sizes: ObjectReader;

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#format = objectFormatOf(repository);
    this.#objects = new ObjectReader(repository);
    this.#sizes = new ObjectReader(repository, 'check');
  }

  has(oid: string): boolean {
    return existsSync(this.#pathOf(oid));
  }

  /** The id that git gives these bytes. Snapshots name files by it, so that they can borrow the repository's blobs. */
  idOf(content: Buffer): string {
    return blobIdOf(content, this.#format);
  }

  /** Makes a private copy, and gives its id. */
  keep(content: Buffer): string {
    const oid = this.idOf(content);
    if (!this.has(oid)) this.#write(oid, content);
    return oid;
  }

  /** For bytes that are about to have no other copy: an intact copy is on the disk when this returns. */
  keepDurably(oid: string, content: Buffer): void {
    if (!this.#readCopy(oid)) this.#write(oid, content);
    flush(this.#pathOf(oid));
  }

  /** Undefined if the bytes are gone or damaged. */
  async read(oid: string): Promise<Buffer | undefined> {
    if (oid === '') return undefined;
    return this.#readCopy(oid) ?? (await this.#readBorrowed(oid));
  }

  /** Whether a copy or a borrowed blob of the right size is there. It is quicker than `read`, and less sure. */
  async seemsIntact({ oid, size }: FileEntry): Promise<boolean> {
    if (statSync(this.#pathOf(oid), { throwIfNoEntry: false })?.size === size) return true;
    return (await this.#sizes.read(oid).catch(unlessCorrupt))?.size === size;
  }

  /** Makes a private copy of a borrowed blob, and tells whether an intact copy exists now. */
  async ensureCopy(oid: string): Promise<boolean> {
    if (this.#readCopy(oid)) return true;
    const content = await this.read(oid);
    if (content) this.#write(oid, content);
    return content !== undefined;
  }

  [Symbol.dispose](): void {
    this.#objects.close();
    this.#sizes.close();
  }

  #readCopy(oid: string): Buffer | undefined {
    const content = ifExists(() => readFileSync(this.#pathOf(oid)));
    return this.#verified(oid, content);
  }

  async #readBorrowed(oid: string): Promise<Buffer | undefined> {
    return this.#verified(oid, (await this.#objects.read(oid).catch(unlessCorrupt))?.content);
  }

  #verified(oid: string, content: Buffer | undefined): Buffer | undefined {
    return content && this.idOf(content) === oid ? content : undefined;
  }

  #write(oid: string, content: Buffer): void {
    this.writtenBytes += writeToStore(this.#pathOf(oid), content);
  }

  #pathOf(oid: string): string {
    return snapshotsPath(this.#repository, 'blobs', oid);
  }
}

/** git exits when it meets a corrupt object. */
function unlessCorrupt(error: unknown): undefined {
  if (hasCode(error, 'git-failed')) return undefined;
  throw error;
}
