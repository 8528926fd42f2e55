import { join } from 'node:path';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';

export const TRANSCRIPT_FILE = 'events.jsonl';

export function copilotHome(env: Env): string {
  return env.COPILOT_HOME || join(userHome(env), '.copilot');
}

/** Holds a folder for each session, named by its id. */
export function sessionsFolder(env: Env): string {
  return join(copilotHome(env), 'session-state');
}
