import { rmSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import { readText } from '../support/files.ts';
import { isObject, tryParseJson } from '../support/json.ts';
import { localPath } from './local.ts';

/** Something that went wrong where no one was watching. */
export interface Failure {
  readonly at: string;
  /** Empty for a step that is no agent's. */
  readonly agent: string;
  readonly session_id?: string;
  /** A hook's verb, `seal`, or a later step of the detached process. */
  readonly step: string;
  readonly code: string;
  readonly message: string;
}

export const logPath = (repository: Repository): string => localPath(repository, 'failures.log');

export function clearFailures(repository: Repository): void {
  for (const suffix of ['.old', '']) rmSync(logPath(repository) + suffix, { force: true });
}

/** Oldest first. */
export function readFailures(repository: Repository): Failure[] {
  const path = logPath(repository);
  const lines = `${readText(`${path}.old`) ?? ''}\n${readText(path) ?? ''}`.split('\n');
  return lines.map(tryParseJson).filter((line): line is Failure => isObject(line) && typeof line.message === 'string');
}
