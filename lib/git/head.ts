import { join } from 'node:path';
import type { GitContext } from '../model/event.ts';
import { readText } from '../support/files.ts';
import type { Repository } from './repository.ts';
import { isObjectId } from './tree.ts';

const BRANCH = 'ref: refs/heads/';

/** The branch and commit that are checked out, read without starting git. Empty in a reftable repository. */
export function peekHead(repository: Repository): GitContext {
  const { branch, head } = readHead(repository);
  return branch === undefined ? { head } : { branch, head: peekRef(repository.commonDir, `refs/heads/${branch}`) };
}

/** The branch alone, which spares reading `packed-refs` with its line for each session. */
export function peekBranch(repository: Repository): string | undefined {
  return readHead(repository).branch;
}

function readHead({ gitDir }: Repository): GitContext {
  const head = readText(join(gitDir, 'HEAD'))?.trim() ?? '';
  if (!head.startsWith(BRANCH)) return { head: asOid(head) };
  const branch = head.slice(BRANCH.length);
  // A reftable repository keeps this placeholder in its HEAD file.
  return branch === '.invalid' ? {} : { branch };
}

/** What a loose or packed ref points to. */
export function peekRef(commonDir: string, ref: string): string | undefined {
  return asOid(readText(join(commonDir, ref))?.trim() ?? packedOid(commonDir, ref));
}

function packedOid(commonDir: string, ref: string): string {
  const packed = readText(join(commonDir, 'packed-refs')) ?? '';
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? '' : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}

function asOid(text: string): string | undefined {
  return isObjectId(text) ? text : undefined;
}
