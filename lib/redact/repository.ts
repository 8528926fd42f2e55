import { findRepository } from '../git/repository.ts';
import { rulesInForce, standInRules } from '../settings/remembered.ts';
import { unlessBroken } from '../settings/settings.ts';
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

/** As `redactorFor`, but while the settings are broken it has the stand-in rules. */
export function redactorOrStandIn(workTree: string, env: Env): Redactor {
  return (
    unlessBroken(() => redactorFor(workTree, env)) ??
    createRedactor(redactorOptions(workTree, env, { rulesOf: standInRules }))
  );
}

/** A pattern that runs out of time is noted for `status`, and then given to `onSlow`. */
export function redactorOptions(
  workTree: string | undefined,
  env: Env,
  { onSlow, rulesOf = rulesInForce }: { onSlow?: (pattern: string) => void; rulesOf?: typeof rulesInForce } = {},
): RedactorOptions {
  const known = knownSecrets(workTree, env);
  const repository = workTree === undefined ? undefined : findRepository(workTree, env);
  if (!repository) return { workTree, known };
  const rules = rulesOf(repository);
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
