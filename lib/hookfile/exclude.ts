import { join } from 'node:path';
import { workTreesOf, type Repository } from '../git/repository.ts';
import { tryGit } from '../git/run.ts';
import { LibraError } from '../model/errors.ts';
import type { Plan } from './plan.ts';
import {
  newReceipt,
  writeWithEntries,
  readReceipt,
  repositoryFile,
  writeWithoutEntries,
  type ManagedFile,
} from './receipts.ts';
import { appendLines, removeLines } from './text-edit.ts';

const MARK = '# libra: hooks for this clone only';

function excludeFile(repository: Repository): ManagedFile {
  return repositoryFile(repository, join(repository.commonDir, 'info', 'exclude'));
}

export async function isTracked(repository: Repository, path: string): Promise<boolean> {
  return (await tryGit(repository, ['ls-files', '--error-unmatch', '--', path])).status === 0;
}

/** Has git ignore `path`, which is relative to the work tree, unless it does already. */
export async function keepOutOfGit(plan: Plan, repository: Repository, path: string): Promise<void> {
  if ((await tryGit(repository, ['check-ignore', '--quiet', '--no-index', '--', path])).status === 0) return;
  const file = excludeFile(repository);
  const text = plan.read(file.path) ?? '';
  if (findRule(text, path)) return;
  const receipt = (text.includes(MARK) && readReceipt(plan, file)) || newReceipt(plan, file);
  writeWithEntries(plan, file, appendLines(text, [MARK, `/${path}`], 1), receipt);
}

/** Whether it is libra that keeps `path` out of git. */
export function isExcluded(plan: Plan, repository: Repository, path: string): boolean {
  return findRule(plan.read(excludeFile(repository).path) ?? '', path) !== undefined;
}

/** Keeps `path` to this clone if `local`, and otherwise lets git see it. */
export async function setVisibility(plan: Plan, repository: Repository, path: string, local: boolean): Promise<void> {
  if (!local) return stopExcluding(plan, repository, path);
  if (await isTracked(repository, path)) {
    throw new LibraError('tracked-file', `${path} is committed, so it cannot be kept to this clone`, {
      hint: 'Run the command without --local.',
    });
  }
  await keepOutOfGit(plan, repository, path);
}

/** Work trees share the exclude file, so its rule stays while the file has `mark` in it in any other. */
export function stopExcludingIfUnused(plan: Plan, repository: Repository, path: string, mark: string): void {
  const others = workTreesOf(repository).filter((root) => root !== repository.workTree);
  if (!others.some((root) => plan.read(join(root, path))?.includes(mark))) stopExcluding(plan, repository, path);
}

function stopExcluding(plan: Plan, repository: Repository, path: string): void {
  const file = excludeFile(repository);
  const text = plan.read(file.path) ?? '';
  const rule = findRule(text, path);
  if (!rule) return;
  const rest = removeLines(text, ...rule, 1);
  if (rest.includes(MARK)) plan.write(file.path, rest);
  else writeWithoutEntries(plan, file, rest);
}

function findRule(text: string, path: string): [start: number, end: number] | undefined {
  const rule = [...text.matchAll(new RegExp(`${MARK}\\r?\\n/(.*)`, 'g'))].find((match) => match[1] === path);
  return rule && [rule.index, rule.index + rule[0].length];
}
