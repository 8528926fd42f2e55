import { appendFileSync, statSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import { isSystemError, LibraError, messageOf } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { createRedactor } from '../redact/redactor.ts';
import { makePrivateFolder } from '../support/files.ts';
import { moveFile } from '../support/open-files.ts';
import { logPath, type Failure } from './failures.ts';

const MAX_BYTES = 64 * 1024;

/** Notes a failure for `status` and `doctor`. A disk that refuses the note is ignored: it may be the failure. */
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
    makePrivateFolder(repository.libraDir);
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) moveFile(path, `${path}.old`);
    // The leading newline ends any line that a killed writer left torn.
    appendFileSync(path, `\n${JSON.stringify(failure)}`, { mode: 0o600 });
  } catch (refusal) {
    if (!isSystemError(refusal)) throw refusal;
  }
}
