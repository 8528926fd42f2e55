import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { findRepository, type Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { stemOf } from '../store/layout.ts';
import { localPath } from '../git/local.ts';
import { hasSealed } from '../store/sealed.ts';
import type { Env } from '../support/environment.ts';
import { listFolder } from '../support/files.ts';
import { isVisiting } from './visits/visit.ts';

/** The directories that a hook knows of. Any but its own may be stale, after a move or a removal. */
export interface HookDirectories {
  /** Where the session was started, if the agent tells. */
  readonly launch?: string;
  /** Where the agent says that it is. */
  readonly reported?: string;
  readonly cwd: string;
  readonly env: Env;
}

/** The repository for a session that has none yet. */
export function repositoryAt({ launch, reported, cwd, env }: HookDirectories): Repository | undefined {
  return findRepository([launch, reported].find((path) => path && existsSync(path)) ?? cwd, env);
}

/** A session stays in the repository where it began, wherever the agent or the repository has gone since. */
export function repositoryOfSession(
  directories: HookDirectories,
  session: SessionKey,
  isStart: boolean,
): Repository | undefined {
  const { launch, reported, cwd, env } = directories;
  const nearest = repositoryAt(directories);
  if (nearest && hasSealed(nearest, session)) return nearest;
  for (const directory of new Set([launch, reported, cwd])) {
    for (const repository of directory ? repositoriesAround(directory, env) : []) {
      const isKnown = hasSealed(repository, session) || hasJournal(repository, session);
      if (isKnown && !isVisiting(repository, session)) return repository;
    }
  }
  // If the launch directory is gone, `nearest` is some other repository. A later import gets what is dropped here.
  return launch && !isStart && !existsSync(launch) ? undefined : nearest;
}

/** The work tree that the agent is in now: the session's own, or another worktree of its repository. */
export function worktreeOfAgent(home: Repository, { reported, env }: HookDirectories): Repository {
  const found = reported === undefined || reported === home.workTree ? undefined : findRepository(reported, env);
  return found?.commonDir === home.commonDir && found.workTree !== found.gitDir ? found : home;
}

/** From the innermost out: the agent may be in a submodule, or in a worktree that has been removed. */
function* repositoriesAround(start: string, env: Env): Generator<Repository> {
  for (let directory = start, previous = ''; directory !== previous; directory = dirname(previous)) {
    const exists = existsSync(directory);
    const found = exists ? findRepository(directory, env) : undefined;
    if (found) yield found;
    else if (exists) return;
    previous = found?.workTree ?? directory;
  }
}

function hasJournal(repository: Repository, session: SessionKey): boolean {
  const folder = localPath(repository, 'journal');
  const prefix = `${stemOf(session)}.`;
  // A seal may have emptied the journal since the last look.
  return (
    existsSync(folder) && (listFolder(folder).some((name) => name.startsWith(prefix)) || hasSealed(repository, session))
  );
}
