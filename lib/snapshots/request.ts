import { join } from 'node:path';
import * as v from 'valibot';
import type { Repository } from '../git/repository.ts';
import { Time, type Infer } from '../model/schema.ts';
import { localPath } from '../store/local.ts';
import { writePrivate } from '../support/files.ts';

/** The events that call for a snapshot. A `notice` starts a turn as a prompt does, unless one is already open. */
const MOMENTS = ['session-start', 'prompt', 'notice', 'stop', 'session-end'] as const;

export type Moment = (typeof MOMENTS)[number];

/** A hook's request that its detached process take a snapshot. The file stays until then, so that readers can wait. */
export const SnapshotRequest = v.object({
  session: v.object({ agent: v.string(), id: v.string() }),
  moment: v.picklist(MOMENTS),
  /** When the hook started. */
  at: Time,
  workTree: v.string(),
});
export type SnapshotRequest = Infer<typeof SnapshotRequest>;

/** Which of one hook's events calls for a snapshot. A subagent's do not: it works within its parent's turn. */
export function momentOf(events: readonly { kind: string; subagent?: string }[]): Moment | undefined {
  return MOMENTS.find((moment) => events.some(({ kind, subagent }) => kind === moment && subagent === undefined));
}

export function requestFolder(repository: Repository): string {
  return localPath(repository, 'snapshot-requests');
}

export function requestSnapshot(repository: Repository, pid: number, request: SnapshotRequest): void {
  writePrivate(join(requestFolder(repository), String(pid)), JSON.stringify(request));
}
