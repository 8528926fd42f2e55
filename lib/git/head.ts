import { join } from 'node:path';
import type { GitContext } from '../model/event.ts';
import { readText } from '../support/files.ts';
import type { Repository } from './repository.ts';
import { isObjectId } from './tree.ts';

const BRANCH = 'ref: refs/heads/';

/** The branch and commit that are checked out, read without starting git. Empty in a reftable repository. */
export function peekHead({ gitDir, commonDir }: Repository): GitContext {
  const head = readText(join(gitDir, 'HEAD'))?.trim() ?? '';
  if (!head.startsWith(BRANCH)) return { head: asOid(head) };
  const branch = head.slice(BRANCH.length);
  // A reftable repository keeps this placeholder in its HEAD file.
  if (branch === '.invalid') return {};
  return { branch, head: peekRef(commonDir, `refs/heads/${branch}`) };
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
