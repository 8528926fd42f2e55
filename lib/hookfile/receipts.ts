import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import * as v from 'valibot';
import type { Repository } from '../git/repository.ts';
import { localPath } from '../git/local.ts';
import { userPath } from '../settings/user.ts';
import type { Env } from '../support/environment.ts';
import { tryParseJson } from '../support/json.ts';
import type { Plan } from './plan.ts';

const Receipt = v.object({
  /** The white space in each part that was there but empty; `file` is the file itself, `bom` its byte order mark. */
  blanks: v.record(v.string(), v.pipe(v.string(), v.regex(/^\s*$/))),
  /** Set if libra made the file: how many folders it made to hold it. */
  folders: v.optional(v.number()),
});

const Receipts = v.fallback(v.record(v.string(), Receipt), {});

/**
 * Which empty parts a file had before libra added to it, so that removing libra's entries can restore it exactly.
 * It holds none of the file's content, which may be secret.
 */
export type Receipt = v.InferOutput<typeof Receipt>;

/** A user's file that libra adds to, and the file that holds its receipt. */
export interface ManagedFile {
  readonly path: string;
  readonly receiptsPath: string;
  /** It is edited for `--global`. In a home folder that is a repository, the same file can also be a project's. */
  readonly isUserWide?: boolean;
}

export function repositoryFile(repository: Repository, path: string): ManagedFile {
  return { path: resolve(repository.workTree, path), receiptsPath: localPath(repository, 'receipts.json') };
}

/** A file of the user's own, outside any repository. */
export function userFile(env: Env, path: string): ManagedFile {
  return { path: resolve(path), receiptsPath: userPath(env, 'receipts.json'), isUserWide: true };
}

/** The user's files that libra has added to. */
export function userFilesWithReceipts(plan: Plan, env: Env): string[] {
  const receiptsPath = userPath(env, 'receipts.json');
  return Object.keys(readReceipts(plan, { receiptsPath })).map((key) => resolve(dirname(receiptsPath), key));
}

export function readReceipt(plan: Plan, file: ManagedFile): Receipt | undefined {
  return readReceipts(plan, file)[keyOf(file)];
}

/** The receipt of a file that holds nothing of libra's yet. */
export function newReceipt(plan: Plan, { path }: ManagedFile): Receipt {
  const text = plan.read(path);
  if (text !== undefined) return { blanks: text.trim() === '' ? { file: text } : {} };
  return { blanks: {}, folders: missingFolders(dirname(path)) };
}

/** Writes a file that has gained libra's entries. */
export function writeWithEntries(plan: Plan, file: ManagedFile, text: string, receipt: Receipt): void {
  if (text === plan.read(file.path)) return;
  writeReceipts(plan, file, { ...readReceipts(plan, file), [keyOf(file)]: receipt });
  plan.write(file.path, text);
}

/** Writes what is left of a file without libra's entries. With nothing left, it is put back as it was, or removed. */
export function writeWithoutEntries(plan: Plan, file: ManagedFile, rest: string | undefined): void {
  const { [keyOf(file)]: receipt, ...others } = readReceipts(plan, file);
  plan.write(file.path, rest || receipt?.blanks.file);
  writeReceipts(plan, file, others);
  let folder = file.path;
  for (let left = receipt?.folders ?? 0; left > 0; left--) plan.spareFolders.add((folder = dirname(folder)));
}

/** Forgets the receipt of a file from which someone else removed libra's entries. */
export function dropReceipt(plan: Plan, file: ManagedFile): void {
  const { [keyOf(file)]: receipt, ...others } = readReceipts(plan, file);
  if (receipt) writeReceipts(plan, file, others);
}

/** Relative, so that it holds when the repository moves. */
function keyOf({ path, receiptsPath }: ManagedFile): string {
  return relative(dirname(receiptsPath), path);
}

function readReceipts(plan: Plan, { receiptsPath }: Pick<ManagedFile, 'receiptsPath'>): Record<string, Receipt> {
  return v.parse(Receipts, tryParseJson(plan.read(receiptsPath)));
}

function writeReceipts(plan: Plan, { receiptsPath }: ManagedFile, receipts: Record<string, Receipt>): void {
  const text = Object.keys(receipts).length > 0 ? `${JSON.stringify(receipts)}\n` : undefined;
  plan.write(receiptsPath, text, { internal: true, mode: 0o600 });
}

function missingFolders(folder: string): number {
  return existsSync(folder) ? 0 : 1 + missingFolders(dirname(folder));
}
