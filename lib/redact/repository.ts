import { readSettings } from '../settings/settings.ts';
import type { Env } from '../support/environment.ts';
import { knownSecrets } from './known-secrets.ts';
import { createRedactor, type Redactor } from './redactor.ts';

/**
 * The built-in rules, with the repository's settings and the secrets known from `env` and its .env files.
 * Throws if the settings are broken.
 */
export function redactorFor(workTree: string | undefined, env: Env): Redactor {
  return createRedactor({ ...readSettings(workTree).redaction, workTree, known: knownSecrets(workTree, env) });
}
