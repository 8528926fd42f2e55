import type { Repository } from '../../git/repository.ts';
import { acceptSettings, noteSettings, ruleDifferences, type RuleDifferences } from '../../settings/remembered.ts';
import { readSettings } from '../../settings/settings.ts';
import { pinRemote, remoteChange, type RemoteChange } from './remote/pin.ts';

/** How what this clone does differs from what the checkout's settings file says. */
export interface SettingsComparison extends RuleDifferences {
  /** Null if the two agree on the trace remote. */
  readonly remote: RemoteChange | null;
}

export interface SettingsResult extends SettingsComparison {
  readonly accepted: boolean;
}

/** With `approve`, the file takes the place of all that the clone remembers, unless `approve` throws. */
export async function compareSettings(
  repository: Repository,
  approve?: (comparison: SettingsComparison) => Promise<void>,
): Promise<SettingsResult> {
  const settings = readSettings(repository.workTree);
  noteSettings(repository);
  const comparison = { ...ruleDifferences(repository, settings), remote: await remoteChange(repository, settings) };
  const { remembered, unaccepted, remote } = comparison;
  if (!approve || (remembered.length + unaccepted.length === 0 && !remote)) return { ...comparison, accepted: false };
  await approve(comparison);
  acceptSettings(repository, settings);
  if (remote) pinRemote(repository, remote.named);
  return { ...comparison, accepted: true };
}
