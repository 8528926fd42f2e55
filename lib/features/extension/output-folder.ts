import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { ifExists, readText, removeIfEmpty } from '../../support/files.ts';
import { tryParseJson } from '../../support/json.ts';
import { removeFile } from '../../support/open-files.ts';
import { isWithin } from '../../support/paths.ts';
import { RENDER_RECORD, type Source } from './sources.ts';

/** A file that a render puts in the folder. */
export interface Output {
  readonly path: string;
  /** Equal for files with the same content. */
  readonly fingerprint: string;
  readonly mode?: number;
  write(destination: string): void;
}

const RenderRecord = v.fallback(v.object({ files: v.array(v.tuple([v.string(), v.string()])) }), { files: [] });

/** The fingerprint of a path that no file can be written to. */
const BLOCKED = 'blocked';

const digest = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex');

export function textOutput(path: string, text: string): Output {
  return { path, fingerprint: digest(text), write: (destination) => writeFileSync(destination, text) };
}

export function copiedOutput(root: string, { path, link }: Source): Output {
  if (link !== undefined)
    return { path, fingerprint: `link:${link}`, write: (destination) => symlinkSync(link, destination) };
  const source = join(root, path);
  const { mode } = lstatSync(source);
  return {
    path,
    fingerprint: digest(readFileSync(source)),
    mode,
    write: (destination) => copyFileSync(source, destination),
  };
}

/** A folder that renders go to. It changes or removes only files that are still as a render left them. */
export class OutputFolder {
  readonly #root: string;
  readonly #outputs: readonly Output[];
  /** What is at each output's path now. */
  readonly #present: ReadonlyMap<string, string | undefined>;
  readonly #made: ReadonlyMap<string, string>;

  constructor(root: string, outputs: readonly Output[]) {
    const { files } = v.parse(RenderRecord, tryParseJson(readText(join(root, RENDER_RECORD))));
    this.#root = root;
    this.#outputs = outputs;
    this.#made = new Map(files.filter(([path]) => isWithin(join(root, path), root)));
    const paths = new Set([...outputs.map(({ path }) => path), ...this.#made.keys()]);
    this.#present = new Map([...paths].map((path) => [path, fingerprintAt(root, path)]));
  }

  /** The files that are in the way. */
  get conflicts(): string[] {
    if (isBlocked(this.#root)) return [this.#root];
    const isFree = ({ path, fingerprint }: Output): boolean =>
      [undefined, fingerprint, this.#made.get(path)].includes(this.#present.get(path));
    const recordFingerprint = fingerprintAt(this.#root, RENDER_RECORD);
    const record = recordFingerprint !== undefined && this.#made.size === 0 ? [RENDER_RECORD] : [];
    return [...this.#outputs.filter((output) => !isFree(output)).map(({ path }) => path), ...record].map((path) =>
      join(this.#root, path),
    );
  }

  write(): void {
    this.#removeStale();
    for (const output of this.#outputs) {
      const destination = join(this.#root, output.path);
      if (this.#present.get(output.path) !== output.fingerprint) replace(destination, output);
      if (output.mode !== undefined) chmodSync(destination, output.mode);
    }
    const files = this.#outputs.map(({ path, fingerprint }) => [path, fingerprint]);
    replace(join(this.#root, RENDER_RECORD), textOutput(RENDER_RECORD, `${JSON.stringify({ files })}\n`));
  }

  #removeStale(): void {
    const wanted = new Set(this.#outputs.map(({ path }) => path));
    for (const [path, fingerprint] of this.#made) {
      if (wanted.has(path) || this.#present.get(path) !== fingerprint || fingerprint === BLOCKED) continue;
      removeFile(join(this.#root, path));
      for (const folder of foldersOf(path)) removeIfEmpty(join(this.#root, folder));
    }
  }
}

/** Whether a file stands where the folder, or one above it, would be. */
function isBlocked(folder: string): boolean {
  const stats = ifExists(() => statSync(folder));
  return stats ? !stats.isDirectory() : isBlocked(dirname(folder));
}

function replace(destination: string, output: Output): void {
  mkdirSync(dirname(destination), { recursive: true });
  removeFile(destination);
  output.write(destination);
}

/** Undefined if nothing is there. A write never goes through a symlinked folder, which could lead anywhere. */
function fingerprintAt(root: string, path: string): string | undefined {
  const statsAt = (part: string): ReturnType<typeof lstatSync> =>
    ifExists(() => lstatSync(join(root, part), { throwIfNoEntry: false }));
  if (foldersOf(path).some((folder) => statsAt(folder)?.isDirectory() === false)) return BLOCKED;
  const stats = statsAt(path);
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return `link:${readlinkSync(join(root, path))}`;
  return stats.isFile() ? digest(readFileSync(join(root, path))) : BLOCKED;
}

/** `a/b/c` is in `a/b` and `a`. */
function foldersOf(path: string): string[] {
  const parent = dirname(path);
  return parent === '.' || parent === path ? [] : [parent, ...foldersOf(parent)];
}
