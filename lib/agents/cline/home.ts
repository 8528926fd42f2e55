import { join } from 'node:path';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';

export const MESSAGES_SUFFIX = '.messages.json';

export function clineHome(env: Env): string {
  return env.CLINE_DIR || join(userHome(env), '.cline');
}

/** Holds a folder for each session, named by its id. */
export function sessionsFolder(env: Env): string {
  return env.CLINE_SESSION_DATA_DIR || join(env.CLINE_DATA_DIR || join(clineHome(env), 'data'), 'sessions');
}

export function messagesPath(env: Env, sessionId: string): string {
  return join(sessionsFolder(env), sessionId, sessionId + MESSAGES_SUFFIX);
}
