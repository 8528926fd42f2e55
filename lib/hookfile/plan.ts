import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ifExists } from '../support/files.ts';
import { UnparseableFile } from './errors.ts';

const MAX_FILE_BYTES = 16 * 1024 * 1024;

export interface FileOptions {
  /** For a file that is created. One that exists keeps its mode. */
  readonly mode?: number;
  /** libra's own bookkeeping, which is not reported as a change. */
  readonly internal?: boolean;
}

/** `before` and `after` are undefined where the file is not there. */
export interface Edit extends FileOptions {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** Edits that are not yet made. Reading through a plan shows the files as they would be. */
export class Plan {
  /** What the user should know about the edits. */
  readonly notes: string[] = [];
  /** Folders to remove if the edits leave them empty. */
  readonly spareFolders = new Set<string>();
  readonly #files = new Map<string, Edit>();

  get edits(): Edit[] {
    return [...this.#files.values()].filter(({ before, after }) => before !== after);
  }

  read(path: string): string | undefined {
    return this.#entry(path).after;
  }

  /** Undefined removes the file. */
  write(path: string, after: string | undefined, options?: FileOptions): void {
    this.#files.set(resolveLinks(path), { ...this.#entry(path), after, ...options });
  }

  #entry(path: string): Edit {
    const key = resolveLinks(path);
    const known = this.#files.get(key);
    if (known) return known;
    const before = readExactly(path);
    const entry = { path, before, after: before };
    this.#files.set(key, entry);
    return entry;
  }
}

/** Where a write to `path` lands, even if nothing is there yet. */
export function resolveLinks(path: string): string {
  const real = ifExists(() => realpathSync.native(path));
  if (real !== undefined) return real;
  const folder = resolveLinks(dirname(path));
  const isLink = ifExists(() => lstatSync(path))?.isSymbolicLink();
  return isLink ? resolveLinks(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

/** Refuses a file that would not be written back as the same bytes. */
export function readExactly(path: string): string | undefined {
  const stats = ifExists(() => lstatSync(resolveLinks(path)));
  if (!stats) return undefined;
  if (!stats.isFile()) throw new UnparseableFile(path, 'it is not a regular file');
  if (stats.size > MAX_FILE_BYTES) throw new UnparseableFile(path, 'it is larger than 16 MiB');
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new UnparseableFile(path, 'it is not UTF-8 text');
  return bytes.toString();
}
