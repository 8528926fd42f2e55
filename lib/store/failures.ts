import * as v from 'valibot';
import type { Repository } from '../git/repository.ts';
import { Time, type Infer } from '../model/schema.ts';
import { readText } from '../support/files.ts';
import { tryParseJson } from '../support/json.ts';
import { removeFile } from '../support/open-files.ts';
import { localPath } from '../git/local.ts';

/** Something that went wrong in a hook or a detached process, where no one could be told. */
const Failure = v.object({
  at: Time,
  /** Empty for a step that is no agent's. */
  agent: v.string(),
  session_id: v.optional(v.string()),
  /** A hook's verb, `seal`, or a later step of the detached process. */
  step: v.string(),
  code: v.string(),
  message: v.string(),
});
export type Failure = Infer<typeof Failure>;

export const logPath = (repository: Repository): string => localPath(repository, 'failures.log');

export function clearFailures(repository: Repository): void {
  for (const suffix of ['.old', '']) removeFile(logPath(repository) + suffix);
}

/** Oldest first. */
export function readFailures(repository: Repository): Failure[] {
  const path = logPath(repository);
  const lines = `${readText(`${path}.old`) ?? ''}\n${readText(path) ?? ''}`.split('\n');
  return lines.map(tryParseJson).filter((line) => v.is(Failure, line));
}
