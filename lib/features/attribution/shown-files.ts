import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { IgnoredFiles } from '../../git/ignored.ts';
import type { Repository } from '../../git/repository.ts';
import { tryGit } from '../../git/run.ts';
import { LibraError, unlessSystemError } from '../../model/errors.ts';
import { pathGuard, type GuardFor } from '../../redact/guards/paths.ts';
import { peekRules } from '../../settings/remembered.ts';
import type { FilePatch } from '../../text/diff.ts';
import type { Commit } from './commit-reader.ts';
import type { AttributionInputs } from './inputs.ts';

// A page shows no content that a session would not be allowed to hold.

/** Far more than a source file. A browser would take seconds to lay it out. */
const MAX_FILE_BYTES = 2 * 1024 * 1024;

const WITHHELD = 'Not shown: the file is ignored, holds credentials, or is never recorded';

/** A commit's diff, in which a guarded or ignored file has only its name. */
export async function shownPatches(inputs: AttributionInputs, commit: Commit): Promise<FilePatch[]> {
  const { repository, commitReader } = inputs;
  const guardFor = guardIn(repository);
  using ignored = new IgnoredFiles(repository);
  const shown = async (patch: FilePatch): Promise<FilePatch> => {
    const { path, oldPath = path } = patch;
    const isWithheld = guardFor(path) ?? guardFor(oldPath) ?? (await ignored.has(repository.workTree, path));
    return isWithheld ? { ...patch, preamble: [WITHHELD], hunks: [] } : patch;
  };
  return await Promise.all((await commitReader.patches(commit)).map(shown));
}

/** Throws unless `path` names, with no link on the way, a file of the work tree that is neither ignored nor guarded. */
export async function checkShown(repository: Repository, path: string): Promise<void> {
  const { workTree } = repository;
  const options = ['-z', '--cached', '--others', '--exclude-standard'];
  const { stdout } = await tryGit(repository, ['ls-files', ...options, '--', `:(literal)${path}`]);
  const file = join(realpathSync.native(workTree), path);
  const isListed = path !== '' && stdout.toString().split('\0').includes(path);
  const stats =
    isListed && unlessSystemError(() => realpathSync.native(file))?.normalize() === file.normalize() && statSync(file);
  if (!stats || !stats.isFile()) {
    throw new LibraError('not-found', `${path || '.'} is not a file in this work tree`, {
      hint: 'It may have been moved or removed, or be on another branch. Ignored files and links are never shown.',
    });
  }
  if (guardIn(repository)(path)) {
    throw new LibraError('guarded', `${path} is not shown`, { hint: 'It holds credentials, or is never recorded.' });
  }
  if (stats.size > MAX_FILE_BYTES) {
    throw new LibraError('too-large', `${path} is too large for a page`, {
      hint: `Ask about some of its lines with \`libra blame -L 1,100 ${path}\`.`,
    });
  }
}

function guardIn(repository: Repository): GuardFor {
  return pathGuard(peekRules(repository).neverRecord, repository.workTree);
}
