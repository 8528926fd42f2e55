import { join } from 'node:path';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';

const SUBAGENT_PATH = /([^\\/]+)[\\/]subagents[\\/]([^\\/]+)\.jsonl$/;

export function cursorHome(env: Env): string {
  return join(userHome(env), '.cursor');
}

/** Holds a folder for each workspace. */
export function projectsFolder(env: Env): string {
  return join(env.CURSOR_DATA_DIR || cursorHome(env), 'projects');
}

/** Whose a subagent's transcript is; undefined for any other path. */
export function subagentAt(path: string): { sessionId: string; subagent: string } | undefined {
  const [, sessionId, subagent] = SUBAGENT_PATH.exec(path) ?? [];
  return sessionId && subagent ? { sessionId, subagent } : undefined;
}
