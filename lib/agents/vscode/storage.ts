import { dirname, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { parse as parseJsonc } from 'jsonc-parser';
import * as v from 'valibot';
import { unlessSystemError } from '../../model/errors.ts';
import type { Env } from '../../support/environment.ts';
import { listPaths, readText } from '../../support/files.ts';
import { configHome, userHome } from '../../support/home.ts';
import { fieldOf } from '../content.ts';
import { someText, tryParse } from '../payload.ts';
import { systemPathOf } from '../uri-path.ts';

export const CHATS = 'chatSessions';
export const AGENT_FOLDER = 'GitHub.copilot-chat';

const WorkspaceFile = v.object({ folders: v.array(v.object({ path: someText })) });

/** The user folders of the stable and the Insiders edition, on this machine's desktop and as a remote's server. */
export function userFolders(env: Env): string[] {
  const home = userHome(env);
  const settings =
    process.platform === 'darwin' ? join(home, 'Library/Application Support') : env.APPDATA || configHome(env);
  return [
    ...['Code', 'Code - Insiders'].map((edition) => join(settings, edition, 'User')),
    ...['.vscode-server', '.vscode-server-insiders'].map((edition) => join(home, edition, 'data', 'User')),
  ];
}

/** The folders in which the editor keeps the state of each workspace. */
export function storageFolders(env: Env): string[] {
  return userFolders(env).flatMap((user) => listPaths(join(user, 'workspaceStorage')));
}

/** The directory whose state is in `storage`. Of a workspace with several, it is the first. */
export function workspaceOf(storage: string): string | undefined {
  const about = readSettings(join(storage, 'workspace.json'));
  const uri = fieldOf(about, 'folder', 'workspace');
  const path = pathOfUri(uri);
  if (!path || fieldOf(about, 'folder')) return path;
  const first = tryParse(WorkspaceFile, readSettings(path))?.folders[0]?.path;
  return first && resolve(dirname(path), first);
}

/** The host is left out: the agent of a remote workspace, and so libra, runs on that host. */
export function pathOfUri(uri: string | undefined): string | undefined {
  return uri && systemPathOf(unescape(uri.replace(/^[\w-]+:\/\/[^/]*/, '')));
}

function readSettings(path: string): unknown {
  return parseJsonc(unlessSystemError(() => readText(path)) ?? '');
}
