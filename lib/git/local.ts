import { join } from 'node:path';
import * as v from 'valibot';
import { removeFile } from '../support/open-files.ts';
import type { Repository } from './repository.ts';
import { readText, writePrivate } from '../support/files.ts';
import { tryParseJson } from '../support/json.ts';

/** Every file and folder that libra keeps in `libra/` under the common git directory. docs/storage.md describes each. */
export type LocalName =
  | 'activity'
  | 'auto-push.json'
  | 'bin'
  | 'cache'
  | 'claims'
  | 'cleaned'
  | 'enabled'
  | 'failures.log'
  | 'followed'
  | 'forgotten'
  | 'journal'
  | 'locks'
  | 'loose-objects'
  | 'misread'
  | 'opt-outs.json'
  | 'opted-out'
  | 'packs'
  | 'pinned-remote'
  | 'private'
  | 'progress'
  | 'push-failure.json'
  | 'receipts.json'
  | 'remote'
  | 'scrubbed'
  | 'settings.json'
  | 'shared'
  | 'slow-patterns.json'
  | 'snapshot-requests'
  | 'snapshots'
  | 'visits'
  | 'watched';

export function localPath({ libraDir }: Repository, name: LocalName, ...parts: string[]): string {
  return join(libraDir, name, ...parts);
}

/** The file whose presence lets a user-wide agent record here. It is in the git directory, so no commit can set it. */
export function optInPath(repository: Repository, agent: string): string {
  return localPath(repository, 'enabled', agent);
}

/** Reads a JSON file of local state. One that is missing, torn or of another shape gives undefined. */
export function readLocal<Schema extends v.GenericSchema>(
  schema: Schema,
  path: string,
): v.InferOutput<Schema> | undefined {
  const { success, output } = v.safeParse(schema, tryParseJson(readText(path)), { abortEarly: true });
  return success ? output : undefined;
}

/** Writes a JSON file of local state, or with undefined removes it. */
export function writeLocal(path: string, value: object | undefined): void {
  if (value) writePrivate(path, JSON.stringify(value));
  else removeFile(path);
}
