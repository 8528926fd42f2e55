import { findRepository } from '../git/repository.ts';
import { peekRules, rulesInForce, standInRules } from '../settings/remembered.ts';
import { unlessBroken, type RedactionSettings } from '../settings/settings.ts';
import { noteSlowPattern } from '../settings/slow-patterns.ts';
import type { Env } from '../support/environment.ts';
import { userHome } from '../support/home.ts';
import { knownSecrets } from './known-secrets.ts';
import { patternLayer } from './patterns.ts';
import { createRedactor, type Redactor, type RedactorOptions } from './redactor.ts';

/** The build sets this to a digest of the code that redacts. Specs run the source, which lacks it. */
declare const BUILT_IN_RULES: string | undefined;

/**
 * The built-in rules, with those in force in the repository and the secrets known from `env` and its .env files.
 * Throws if the settings are broken.
 */
export function redactorFor(workTree: string | undefined, env: Env): Redactor {
  return createRedactor(redactorOptions(workTree, env));
}

/** For a session that was started elsewhere, and may quote what is secret there. That folder's exceptions do not apply. */
export function redactorForVisit(workTree: string, startedIn: string, env: Env): Redactor {
  const own = redactorOptions(workTree, env);
  const start = findRepository(startedIn, env)?.workTree ?? startedIn;
  const { patterns = [], known = [] } = redactorOptions(start, env, { rulesOf: peekRules });
  return createRedactor({
    ...own,
    patterns: [...(own.patterns ?? []), ...patterns],
    known: [...(own.known ?? []), ...known],
  });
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
    rulesId: idOf(rules),
  };
}

/**
 * None for rules that may find more in a record once it is stored: its paths are then relative to this work tree, and
 * its home folder is `~`.
 */
function idOf({ patterns, allow, neverRecord }: RedactionSettings): string | undefined {
  if (neverRecord.length > 0 || patterns.some((pattern) => pattern.includes('~'))) return undefined;
  const builtIn = typeof BUILT_IN_RULES === 'string' ? BUILT_IN_RULES : 'source';
  return JSON.stringify([builtIn, patterns, allow]);
}
