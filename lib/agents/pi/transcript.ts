import { join } from 'node:path';
import { unlessSystemError } from '../../model/errors.ts';
import type { Env } from '../../support/environment.ts';
import { readText } from '../../support/files.ts';
import { tryParseJson } from '../../support/json.ts';
import { fieldOf } from '../content.ts';
import { jsonlSource } from '../jsonl/source.ts';
import { tryParse } from '../payload.ts';
import { projectFolders, transcriptsIn } from '../project-folders.ts';
import { expand, piHome, projectSlug, sessionsFolder } from './home.ts';
import { Header, isKnown, readRecord } from './records.ts';

/** The folders that a variable or a setting has moved sessions to. They hold the files themselves, of any project. */
function chosenFolders(env: Env, roots: readonly string[]): string[] {
  const settingIn = (folder: string): string | undefined =>
    fieldOf(tryParseJson(unlessSystemError(() => readText(join(folder, 'settings.json')))), 'sessionDir');
  const usersOwn = [env.PI_CODING_AGENT_SESSION_DIR, settingIn(piHome(env))];
  return (roots.length > 0 ? roots : ['']).flatMap((root) =>
    [...usersOwn, root && settingIn(join(root, '.pi'))].flatMap((path) => (path ? expand(path, env, root) : [])),
  );
}

export const source = jsonlSource({
  identify({ head: [first] }) {
    const header = tryParse(Header, first);
    return header && { sessionId: header.id, cwd: header.cwd, at: header.timestamp };
  },

  locate(env, roots) {
    const folders = [...projectFolders(sessionsFolder(env), projectSlug, roots), ...chosenFolders(env, roots ?? [])];
    return [...new Set(folders)].flatMap(transcriptsIn);
  },

  isKnown,
  read: readRecord,
});
