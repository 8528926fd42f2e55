import * as v from 'valibot';
import { localPath, readLocal, writeLocal } from '../git/local.ts';
import type { Repository } from '../git/repository.ts';
import { Time, type Infer } from '../model/schema.ts';

/** What the user agreed to with `push --auto on`. It is in the git directory, so no commit can set it. */
const AutoPush = v.object({
  since: Time,
  remote: v.string(),
  /** Without credentials. */
  urls: v.array(v.string()),
  /** The common git directory. A copy of the clone, as from an archive, has another, and nobody has agreed there. */
  git_dir: v.string(),
});
export type AutoPush = Infer<typeof AutoPush>;

const PushFailure = v.object({ at: Time, message: v.string(), hint: v.string() });
export type PushFailure = Infer<typeof PushFailure>;

/** Held while an automatic push runs. */
export const autoPushLock = (repository: Repository): string => localPath(repository, 'locks', 'auto-push');

/** Undefined while automatic pushes are off. */
export function readAutoPush(repository: Repository): AutoPush | undefined {
  return readLocal(AutoPush, localPath(repository, 'auto-push.json'));
}

export function saveAutoPush(repository: Repository, agreed: AutoPush | undefined): void {
  writeLocal(localPath(repository, 'auto-push.json'), agreed);
  savePushFailure(repository, undefined);
}

/** Why the latest automatic push failed, unless a push has worked since. */
export function readPushFailure(repository: Repository): PushFailure | undefined {
  return readAutoPush(repository) && readLocal(PushFailure, localPath(repository, 'push-failure.json'));
}

export function savePushFailure(repository: Repository, failure: PushFailure | undefined): void {
  writeLocal(localPath(repository, 'push-failure.json'), failure);
}
