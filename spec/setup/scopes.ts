import { existsSync } from 'node:fs';
import { findRepository } from '../../lib/git/repository.ts';
import { withoutBom } from '../../lib/hookfile/text-edit.ts';
import { listJournal } from '../../lib/store/journal-reader.ts';
import { run } from '../support/sandbox.ts';
import { SHARED } from './support.ts';

export const USER_SETTINGS = `../home/${SHARED}`;

/** A new clone of the project, at a path from the project's folder. */
export function cloneTo(project, path) {
  project.git('clone', '--quiet', '--template=', '.', path);
  return project.at(path);
}

export function addWorktree(clone, path) {
  clone.git('worktree', 'add', '--quiet', '--detach', path);
  return clone.at(path);
}

let sessions = 0;

/**
 * Runs at once the hooks for a new session's first tool call, from the user's settings and the project's, as Claude
 * Code would. Gives how many of them wrote to the journal.
 */
export async function fireHooks(place) {
  const id = `session-${++sessions}`;
  const input = JSON.stringify({
    session_id: id,
    cwd: place.dir,
    tool_name: 'Bash',
    tool_use_id: 'one',
    tool_input: {},
  });
  const files = [`${place.env.CLAUDE_CONFIG_DIR ?? `${place.home}/.claude`}/settings.json`, place.path(SHARED)];
  const groups = files
    .filter(existsSync)
    .flatMap((file) => JSON.parse(withoutBom(place.read(file))).hooks?.PreToolUse ?? []);
  const options = { cwd: place.dir, env: { ...place.env, CLAUDE_PROJECT_DIR: place.dir }, input };
  await Promise.all(groups.map(({ hooks: [{ command }] }) => run('/bin/sh', ['-c', command], options)));
  const repository = findRepository(place.dir, place.env);
  return repository ? listJournal(repository, { agent: 'claude-code', id }).length : 0;
}

export const fireInEach = (...places) => Promise.all(places.map(fireHooks));
