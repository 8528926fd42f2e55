import { findRepository } from '../git/repository.ts';
import { rulesInForce } from '../settings/remembered.ts';
import { noteSlowPattern } from '../settings/slow-patterns.ts';
import type { Env } from '../support/environment.ts';
import { userHome } from '../support/home.ts';
import { knownSecrets } from './known-secrets.ts';
import { patternLayer } from './patterns.ts';
import { createRedactor, type Redactor, type RedactorOptions } from './redactor.ts';

/**
 * The built-in rules, with those in force in the repository and the secrets known from `env` and its .env files.
 * Throws if the settings are broken.
 */
export function redactorFor(workTree: string | undefined, env: Env): Redactor {
  return createRedactor(redactorOptions(workTree, env));
}

/** A pattern that runs out of time is noted for `status`, and then given to `onSlow`. */
export function redactorOptions(
  workTree: string | undefined,
  env: Env,
  onSlow?: (pattern: string) => void,
): RedactorOptions {
  const known = knownSecrets(workTree, env);
  const repository = workTree === undefined ? undefined : findRepository(workTree, env);
  if (!repository) return { workTree, known };
  const rules = rulesInForce(repository);
  const report = (pattern: string): void => {
    noteSlowPattern(repository, pattern);
    onSlow?.(pattern);
  };
  return {
    ...rules,
    patterns: rules.patterns.map((pattern) => patternLayer(pattern, report)),
    workTree,
    home: userHome(env),
    known,
  };
}
