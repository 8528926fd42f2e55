import { openDocument } from '../hookfile/entries.ts';
import type { JsonPath } from '../hookfile/json-tree.ts';
import type { Plan } from '../hookfile/plan.ts';
import { hasCode } from '../model/errors.ts';
import { isObject } from '../support/json.ts';
import { isWithin } from '../support/paths.ts';

/** A value in a JSON file that libra only consults. A file that cannot be read has none. */
export function settingIn(plan: Plan, path: string, key: JsonPath): unknown {
  try {
    return openDocument(plan, path, true).get(key);
  } catch (error) {
    if (hasCode(error, 'unparseable-file', 'EACCES')) return undefined;
    throw error;
  }
}

/**
 * Whether a file of `{folder: answer}` trusts a directory, by the closest folder that holds it; undefined if none does.
 * `ruleOf` gives the folder that an entry is about, and whether it is trusted.
 */
export function trustIn(
  plan: Plan,
  path: string,
  directory: string,
  ruleOf: (folder: string, answer: unknown) => readonly [folder: string, isTrusted: boolean] | undefined,
): boolean | undefined {
  const answers = settingIn(plan, path, []);
  const [closest] = Object.entries(isObject(answers) ? answers : {})
    .map(([folder, answer]) => ruleOf(folder, answer))
    .filter((rule) => rule !== undefined)
    .filter(([folder]) => isWithin(directory, folder))
    .sort(([a], [b]) => b.length - a.length);
  return closest?.[1];
}
