import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { localPath } from '../git/local.ts';
import { hasCode } from '../model/errors.ts';
import { hasBothScopes } from '../settings/recorded.ts';
import { listPaths, makePrivateFolder, readText, removeOlderThan } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';
import { quickHash } from '../support/quick-hash.ts';
import type { PlacedHook } from './place-hook.ts';

/** Some agents run the two hooks one after the other, with any others of the user's in between. */
const CLAIM_MS = 60_000;

/**
 * Where a project's hooks and the user's both fire, the first to claim an event records it. Neither can simply stand
 * back, because an agent may skip either: in a folder that it does not trust, or with another folder of settings.
 */
export function isTakenByOtherScope({ call, reading, repository, session }: PlacedHook): boolean {
  if (!hasBothScopes(repository, call.agent, call.env)) return false;
  const folder = localPath(repository, 'claims');
  makePrivateFolder(folder);
  // Two plugins each stamp the event with their own time.
  const event = JSON.stringify([session, call.verb, reading.drafts.map((draft) => ({ ...draft, at: undefined }))]);
  const claim = join(folder, quickHash(event).toString(16));
  removeOlderThan(CLAIM_MS, call.verb === 'tool-use' ? [claim] : listPaths(folder));
  try {
    writeFileSync(claim, call.scope, { flag: 'wx', mode: 0o600 });
    return false;
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  }
  if (readText(claim) === call.scope) return false;
  removeFile(claim);
  return true;
}
