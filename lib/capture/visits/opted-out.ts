import { hasOptedOut, isInOptedOutClone } from '../../settings/recorded.ts';
import { normalise } from '../../text/paths.ts';
import { repositoryHolding } from '../real-path.ts';

/** Whether a folder is in a clone, or in a submodule of one, whose user wants nothing that this agent does there to be recorded. */
export function isOptedOut(folder: string, agent: string): boolean {
  const repository = repositoryHolding(normalise(folder, '/'));
  return repository !== undefined && (hasOptedOut(repository, agent) || isInOptedOutClone(repository, agent));
}
