import type { Repository } from '../git/repository.ts';
import { listFolder, readText } from '../support/files.ts';
import { localPath } from '../git/local.ts';

/** For each remote, a `<commit> <ref>` line for each session that it was last seen to hold. */
export function sharedListings(repository: Repository): string[] {
  return listFolder(localPath(repository, 'shared')).map(
    (name) => readText(localPath(repository, 'shared', name)) ?? '',
  );
}
