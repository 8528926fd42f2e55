import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { listFolder, readText } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';
import { syncFolder } from './durable.ts';
import type { NewCommit, ObjectWriter } from './object-writer.ts';
import { loosePath, packFolder } from './packs.ts';
import type { Repository } from './repository.ts';
import { cannotStartGit, configArgs, FSYNC, gitFailed, NO_FETCH, spawnGit } from './run.ts';

/** fast-import needs a branch to commit on. It is reset before each object and at the end, so git never creates the ref. */
const SCRATCH_BRANCH = 'refs/libra/fast-import';
const RESET = `reset ${SCRATCH_BRANCH}\n\n`;

/** On records, level 4 is far quicker than the usual 6 for 5% more bytes. `git gc` does not compress them again. */
const AS_ONE_PACK = { 'fastimport.unpackLimit': 0, 'pack.packSizeLimit': 0, 'pack.compression': 4 };
/** git loosens them from a temporary pack, which is not worth compressing. */
const AS_LOOSE_OBJECTS = { 'fastimport.unpackLimit': 1000, 'pack.compression': 0 };

/** Writes through one `git fast-import`, which knows every object format. It moves no ref. */
export class FastImport implements ObjectWriter {
  readonly #repository: Repository;
  readonly #isPack: boolean;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #replies: AsyncIterator<string, undefined>;
  /** Settles when git has exited, with the error if it failed. */
  readonly #failure: Promise<Error | undefined>;
  readonly #written: string[] = [];

  /** With `packLog`, the objects become one pack, and git appends its path to that file. Without, they are loose. */
  constructor(repository: Repository, packLog?: string) {
    const config = configArgs({ ...FSYNC, ...(packLog ? AS_ONE_PACK : AS_LOOSE_OBJECTS) });
    // `--depth=0` skips the search for deltas, which neighbouring segments do not have.
    // `--done` makes git reject input that a kill cut short.
    const args = [...config, 'fast-import', '--quiet', '--depth=0', '--done'];
    if (packLog) args.push(`--export-pack-edges=${packLog}`);
    const child = spawnGit(repository, args, NO_FETCH);
    let stderr = '';
    child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
    this.#failure = new Promise((resolve) => {
      child.on('error', (error) => resolve(cannotStartGit(error)));
      child.on('close', (status) => resolve(status === 0 ? undefined : gitFailed(args, stderr)));
    });
    this.#repository = repository;
    this.#isPack = packLog !== undefined;
    this.#child = child;
    this.#replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  }

  blob(text: string): Promise<string> {
    return this.#write('blob\nmark :1\n', text, '');
  }

  commit({ files, parents, author, message }: NewCommit): Promise<string> {
    const committer = `${author.name} <${author.email}> ${Math.floor(Date.now() / 1000)} +0000`;
    // Unlike `from`, `merge` adds a parent without starting from its tree.
    const merges = parents.map((oid) => `merge ${oid}\n`);
    const entries = Array.from(files, ([name, oid]) => `M 100644 ${oid} ${name}\n`);
    const header = `commit ${SCRATCH_BRANCH}\nmark :1\ncommitter ${committer}\n`;
    return this.#write(header, message, `${merges.join('')}${entries.join('')}\n`);
  }

  async finish(): Promise<string[]> {
    this[Symbol.dispose]();
    const failure = await this.#failure;
    if (failure) throw failure;
    const folders = this.#isPack
      ? [packFolder(this.#repository)]
      : this.#written.map((oid) => dirname(loosePath(this.#repository, oid)));
    await Promise.all(folders.map(syncFolder));
    return this.#written;
  }

  [Symbol.dispose](): void {
    if (!this.#child.stdin.writableEnded) this.#child.stdin.end(`${RESET}done\n`);
  }

  /** Sends one command that sets mark 1, and asks for that mark's id. git replies in the order of the commands. */
  async #write(header: string, text: string, trailer: string): Promise<string> {
    const { stdin } = this.#child;
    const data = Buffer.from(text);
    stdin.cork();
    stdin.write(`${RESET}${header}data ${data.length}\n`);
    stdin.write(data);
    stdin.write(`\n${trailer}get-mark :1\n`);
    stdin.uncork();
    const { value: oid } = await this.#replies.next();
    if (oid === undefined) throw (await this.#failure) ?? gitFailed(['fast-import'], '');
    this.#written.push(oid);
    return oid;
  }
}

/** A fast-import whose libra was killed leaves a report in the git directory. The user's own reports stay. */
export function removeCrashReports({ gitDir }: Repository): void {
  for (const name of listFolder(gitDir).filter((file) => file.startsWith('fast_import_crash_'))) {
    if (readText(join(gitDir, name))?.includes(SCRATCH_BRANCH)) removeFile(join(gitDir, name));
  }
}
