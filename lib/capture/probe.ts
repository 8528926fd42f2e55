import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { messageOf } from '../model/errors.ts';
import { localPath } from '../git/local.ts';
import { uniqueName } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';

/** `doctor` sets this to a path. A hook then records nothing, and writes there whether it could have. */
export const PROBE_VARIABLE = 'LIBRA_PROBE_REPLY';

export interface ProbeReply {
  /** The libra that answered. */
  readonly script: string;
  readonly problem?: string;
}

export function answerProbe(replyPath: string, script: string, dryRun: () => void): void {
  let reply: ProbeReply = { script };
  try {
    dryRun();
  } catch (error) {
    reply = { script, problem: messageOf(error) };
  }
  writeFileSync(replyPath, JSON.stringify(reply), { flag: 'wx' });
}

/** Writes where a hook would, makes no folder, and leaves nothing. */
export function tryJournal(repository: Repository): void {
  const folder = [localPath(repository, 'journal'), repository.libraDir].find((path) => existsSync(path));
  const path = join(folder ?? repository.commonDir, `${uniqueName()}.tmp`);
  try {
    writeFileSync(path, 'probe');
  } finally {
    if (existsSync(path)) removeFile(path);
  }
}
