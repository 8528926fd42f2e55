import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import * as v from 'valibot';
import type { Repository } from '../git/repository.ts';
import { localPath } from '../store/local.ts';
import { tryParseJson } from '../support/json.ts';
import type { Plan } from './plan.ts';

const Receipt = v.object({
  /** The white space in each part that was there but empty; `file` is the file itself, `bom` its first mark. */
  blanks: v.record(v.string(), v.pipe(v.string(), v.regex(/^\s*$/))),
  /** Set if libra made the file: how many folders it made to hold it. */
  folders: v.optional(v.number()),
});

const Receipts = v.fallback(v.record(v.string(), Receipt), {});

/**
 * What taking libra's entries out of a file cannot tell from the file: which empty parts were there before.
 * It holds none of the file's content, which may be secret.
 */
export type Receipt = v.InferOutput<typeof Receipt>;

/** A user's file that libra adds to, and the file that holds its receipt. */
export interface ManagedFile {
  readonly path: string;
  readonly ledger: string;
}

export function repositoryFile(repository: Repository, path: string): ManagedFile {
  return { path: resolve(repository.workTree, path), ledger: localPath(repository, 'receipts.json') };
}

export function readReceipt(plan: Plan, file: ManagedFile): Receipt | undefined {
  return readLedger(plan, file)[keyOf(file)];
}

/** The receipt of a file that holds nothing of libra's yet. */
export function newReceipt(plan: Plan, { path }: ManagedFile): Receipt {
  const text = plan.read(path);
  if (text !== undefined) return { blanks: text.trim() === '' ? { file: text } : {} };
  return { blanks: {}, folders: missingFolders(dirname(path)) };
}

/** Writes a file that has gained libra's entries. */
export function occupy(plan: Plan, file: ManagedFile, text: string, receipt: Receipt): void {
  if (text === plan.read(file.path)) return;
  writeLedger(plan, file, { ...readLedger(plan, file), [keyOf(file)]: receipt });
  plan.write(file.path, text);
}

/** Writes what is left of a file without libra's entries. With nothing left, it is put back as it was, or removed. */
export function vacate(plan: Plan, file: ManagedFile, rest: string | undefined): void {
  const { [keyOf(file)]: receipt, ...others } = readLedger(plan, file);
  plan.write(file.path, rest || receipt?.blanks.file);
  writeLedger(plan, file, others);
  let folder = file.path;
  for (let left = receipt?.folders ?? 0; left > 0; left--) plan.spareFolders.add((folder = dirname(folder)));
}

/** For a file that lost libra's entries by some other hand, and that stays as it is. */
export function dropReceipt(plan: Plan, file: ManagedFile): void {
  const { [keyOf(file)]: receipt, ...others } = readLedger(plan, file);
  if (receipt) writeLedger(plan, file, others);
}

/** Relative, so that it holds when the repository moves. */
function keyOf({ path, ledger }: ManagedFile): string {
  return relative(dirname(ledger), path);
}

function readLedger(plan: Plan, { ledger }: ManagedFile): Record<string, Receipt> {
  return v.parse(Receipts, tryParseJson(plan.read(ledger)));
}

function writeLedger(plan: Plan, { ledger }: ManagedFile, receipts: Record<string, Receipt>): void {
  const text = Object.keys(receipts).length > 0 ? `${JSON.stringify(receipts)}\n` : undefined;
  plan.write(ledger, text, { internal: true, mode: 0o600 });
}

function missingFolders(folder: string): number {
  return existsSync(folder) ? 0 : 1 + missingFolders(dirname(folder));
}
