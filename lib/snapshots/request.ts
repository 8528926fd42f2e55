import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { localPath } from '../store/local.ts';
import { writePrivate } from '../support/files.ts';

/** A `notice` can wake an agent as a prompt does, but ends no turn. */
const MOMENTS = ['session-start', 'prompt', 'notice', 'stop', 'session-end'] as const;

export type Moment = (typeof MOMENTS)[number];

/** What a hook leaves to its detached process. It stands until that is done, so readers know what to wait for. */
export interface SnapshotRequest {
  readonly session: SessionKey;
  readonly moment: Moment;
  /** When the hook started, in RFC 3339. */
  readonly at: string;
  readonly workTree: string;
}

/** Whether these events of one hook start or end a turn. A subagent works within its parent's turn. */
export function momentOf(events: readonly { kind: string; subagent?: string }[]): Moment | undefined {
  return MOMENTS.find((moment) => events.some(({ kind, subagent }) => kind === moment && subagent === undefined));
}

export function requestFolder(repository: Repository): string {
  return localPath(repository, 'snapshot-requests');
}

export function requestSnapshot(repository: Repository, pid: number, request: SnapshotRequest): void {
  writePrivate(join(requestFolder(repository), String(pid)), JSON.stringify(request));
}
