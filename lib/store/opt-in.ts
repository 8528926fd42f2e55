import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';

/** The file whose presence lets a user-wide agent record here. It is in the git directory, so no commit can set it. */
export function optInPath({ libraDir }: Repository, agent: string): string {
  return join(libraDir, 'enabled', agent);
}
