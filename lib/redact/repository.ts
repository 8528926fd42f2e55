import { readSettings } from '../settings/settings.ts';
import type { Env } from '../support/environment.ts';
import { createRedactor, type Redactor } from './redactor.ts';

/** The redactor for a repository. Throws if the repository's settings are broken. */
export function redactorFor(workTree: string | undefined, _env: Env): Redactor {
  readSettings(workTree);
  return createRedactor();
}
