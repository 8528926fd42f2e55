import { localPath } from '../git/local.ts';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { builtin } from '../support/builtins.ts';
import { groupBy } from '../support/collections.ts';
import { listFolder, readText } from '../support/files.ts';
import { withoutCredentials } from '../text/address.ts';
import { refOf } from './layout.ts';
import { refNameOfLine } from './trace-store.ts';

// For each remote's address, a file has a `<commit> <ref>` line for each session that it was last seen to hold.

/** Gives the commits of a session that remotes are known to have held, one for each remote. */
export type HeldCommits = (session: SessionKey) => readonly string[];

export function sharedPath(repository: Repository, url: string): string {
  return localPath(repository, 'shared', builtin('node:crypto').hash('sha1', withoutCredentials(url)));
}

export function sharedListing(repository: Repository, url: string): string {
  return readText(sharedPath(repository, url)) ?? '';
}

export function sharedListings(repository: Repository): string[] {
  return listFolder(localPath(repository, 'shared')).map(
    (name) => readText(localPath(repository, 'shared', name)) ?? '',
  );
}

/** As of now. */
export function heldAnywhere(repository: Repository): HeldCommits {
  return heldIn(sharedListings(repository));
}

export function heldIn(listings: readonly string[]): HeldCommits {
  let byRef: Map<string, string[]> | undefined;
  return (session) => {
    byRef ??= groupBy(listings.join('\n').split('\n'), refNameOfLine);
    return (byRef.get(refOf(session)) ?? []).map((line) => line.slice(0, line.indexOf(' ')));
  };
}
