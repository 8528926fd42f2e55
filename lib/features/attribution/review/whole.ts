import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AttributionInputs } from '../inputs.ts';
import type { Revision } from '../match/destination.ts';
import type { FileChange } from '../match/state.ts';
import { explainCommit, type Explanation } from '../why.ts';
import type { Range } from './range.ts';

/** The whole change, as if it were one commit. */
export interface Change {
  readonly revision: Revision;
  /** The keys of all the lines that it adds. */
  readonly added: ReadonlySet<string>;
  readonly base: string | undefined;
  isInWorkTree(path: string): boolean;
}

/** The whole range is matched as one commit, so a branch and its squash get the same answer. */
export async function explainWhole(
  inputs: AttributionInputs,
  range: Range,
  each: readonly Explanation[],
): Promise<{ whole: Explanation; change: Change }> {
  const { commitReader, repository } = inputs;
  const squash = { ...range.head, parent: range.base };
  const { since } = await commitReader.revision(range.commits[0] ?? squash);
  const changes = (await commitReader.changes([squash])).get(squash.oid) ?? [];
  const whole = await explainCommit(inputs, squash, withFirstNames(changes, each), since);
  const change: Change = {
    revision: await commitReader.revision(squash),
    added: new Set(whole.files.flatMap(({ lines }) => lines.map(({ key }) => key))),
    base: range.base,
    isInWorkTree: (path) => existsSync(join(repository.workTree, path)),
  };
  return { whole, change };
}

/** A file that the branch added and then renamed was written under a name that the whole change does not show. */
function withFirstNames(changes: readonly FileChange[], each: readonly Explanation[]): FileChange[] {
  const firstNames = new Map<string, string>();
  for (const { path, oldPath = path } of each.flatMap(({ files }) => files)) {
    firstNames.set(path, firstNames.get(oldPath) ?? oldPath);
  }
  return changes.map((change) => ({ ...change, oldPath: change.oldPath ?? firstNames.get(change.path) }));
}
