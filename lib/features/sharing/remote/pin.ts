import type { Repository } from '../../../git/repository.ts';
import { tryGit } from '../../../git/run.ts';
import { LibraError } from '../../../model/errors.ts';
import { firstNamedRemote } from '../../../settings/remembered.ts';
import { readSettings, SETTINGS_FILE, type Settings } from '../../../settings/settings.ts';
import { localPath } from '../../../git/local.ts';
import { readText, writePrivate } from '../../../support/files.ts';
import { hasTips } from './tips.ts';

const DEFAULT_REMOTE = 'origin';

/** The clone is pinned to one trace remote, and the checkout's settings mean another. */
export interface RemoteChange {
  readonly pinned: string;
  readonly named: string;
}

/**
 * The name of the remote that traces go to. If the checkout names another than the clone is pinned to, either may be the
 * public one, so neither is used.
 */
export async function traceRemote(repository: Repository): Promise<{ name: string; isSetting: boolean }> {
  const settings = readSettings(repository.workTree);
  const change = await remoteChange(repository, settings);
  if (!change) return { name: settings.remote ?? DEFAULT_REMOTE, isSetting: settings.remote !== undefined };
  const { pinned, named } = change;
  const says = settings.remote === undefined ? 'does not say so' : `names "${named}"`;
  throw new LibraError('no-remote', `traces go to "${pinned}", but this checkout's ${SETTINGS_FILE} ${says}`, {
    hint: `Add \`--remote ${pinned}\`. To move to "${named}" for good, run \`libra settings --accept\`.`,
  });
}

export async function remoteChange(repository: Repository, settings: Settings): Promise<RemoteChange | null> {
  const named = settings.remote ?? DEFAULT_REMOTE;
  const pinned = (await pinnedRemote(repository, settings)) ?? named;
  return pinned === named ? null : { pinned, named };
}

/** Undefined until the clone has used a trace remote, or its settings have named one that exists. */
async function pinnedRemote(repository: Repository, settings: Settings): Promise<string | undefined> {
  // Release 0.1.0 noted any remote but `origin` in the second file.
  const noted = readText(localPath(repository, 'pinned-remote')) ?? readText(localPath(repository, 'remote'));
  if (noted) return noted;
  if ((await addressesOf(repository, DEFAULT_REMOTE)).some((url) => hasTips(repository, url))) return DEFAULT_REMOTE;
  const named = firstNamedRemote(repository, settings);
  return named !== undefined && (await addressesOf(repository, named)).length > 0 ? named : undefined;
}

export function pinRemote(repository: Repository, name: string): void {
  const path = localPath(repository, 'pinned-remote');
  if (readText(path) !== name) writePrivate(path, name);
}

async function addressesOf(repository: Repository, name: string): Promise<string[]> {
  const { stdout } = await tryGit(repository, ['remote', 'get-url', '--push', '--all', '--', name]);
  return stdout.toString().split('\n').filter(Boolean);
}
