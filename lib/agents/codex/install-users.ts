import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import type { Plan } from '../../hookfile/plan.ts';
import { tryParseJson } from '../../support/json.ts';

/** The opt-in files of the repositories that rely on the user-wide hooks. */
const OptIns = v.fallback(v.array(v.string()), []);

const listPath = (home: string): string => join(home, 'libra-repositories.json');

export function knownOptIns(plan: Plan, home: string): string[] {
  return v.parse(OptIns, tryParseJson(plan.read(listPath(home))));
}

export function register(plan: Plan, home: string, optIn: string): void {
  const known = knownOptIns(plan, home);
  if (!known.includes(optIn)) save(plan, home, [...known, optIn]);
}

/** Takes a repository off the list. Gives the others that still opt in, and those that were moved or deleted. */
export function unregister(plan: Plan, home: string, optIn?: string): { remaining: string[]; gone: string[] } {
  const others = knownOptIns(plan, home).filter((path) => path !== optIn);
  const remaining = others.filter((path) => existsSync(path));
  // While the hooks stay, so does a repository that may only be on a disk that is not mounted.
  save(plan, home, remaining.length > 0 ? others : []);
  return { remaining, gone: others.filter((path) => !remaining.includes(path)) };
}

/** The repository that an opt-in file belongs to, as the user would name it. */
export function repositoryOf(optIn: string): string {
  return join(optIn, '..', '..', '..').replace(/[/\\]\.git$/, '');
}

function save(plan: Plan, home: string, optIns: readonly string[]): void {
  const text = optIns.length > 0 ? `${JSON.stringify(optIns, undefined, 2)}\n` : undefined;
  plan.write(listPath(home), text, { internal: true, mode: 0o600 });
}
