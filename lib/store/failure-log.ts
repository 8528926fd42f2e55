import { appendFileSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { LibraError, messageOf } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { createRedactor } from '../redact/redactor.ts';
import { readText } from '../support/files.ts';
import { isObject, tryParseJson } from '../support/json.ts';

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

const MAX_BYTES = 64 * 1024;

const logPath = ({ libraDir }: Repository): string => join(libraDir, 'failures.log');

/** Notes a failure for `status` and `doctor`. It never throws: the disk may be why it was called. */
export function logFailure(
  repository: Repository,
  { agent, id }: Pick<SessionKey, 'agent'> & Partial<SessionKey>,
  step: string,
  error: unknown,
): void {
  try {
    const path = logPath(repository);
    const code = error instanceof LibraError ? error.code : 'failed';
    const message = createRedactor().text(messageOf(error)).slice(0, 1000);
    const failure: Failure = { at: new Date().toISOString(), agent, session_id: id, step, code, message };
    mkdirSync(repository.libraDir, { recursive: true, mode: 0o700 });
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameSync(path, `${path}.old`);
    // The leading newline ends any line that a killed writer left torn.
    appendFileSync(path, `\n${JSON.stringify(failure)}`, { mode: 0o600 });
  } catch {
    // There is nowhere left to say it.
  }
}

export function clearFailures(repository: Repository): void {
  for (const suffix of ['.old', '']) rmSync(logPath(repository) + suffix, { force: true });
}

/** Oldest first. */
export function readFailures(repository: Repository): Failure[] {
  const path = logPath(repository);
  const lines = `${readText(`${path}.old`) ?? ''}\n${readText(path) ?? ''}`.split('\n');
  return lines.map(tryParseJson).filter((line): line is Failure => isObject(line) && typeof line.message === 'string');
}
