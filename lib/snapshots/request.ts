import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { Time, type Infer } from '../model/schema.ts';
import { stemOf } from '../store/layout.ts';
import { localPath, writeLocal } from '../git/local.ts';
import { readText } from '../support/files.ts';

/** The events that call for a snapshot. A `notice` starts a turn as a prompt does, unless one is already open. */
const EVENTS = ['session-start', 'prompt', 'notice', 'stop', 'session-end'] as const;

/** `enter` is a tool call in another worktree than the one where its turn is open. */
const MOMENTS = [...EVENTS, 'enter'] as const;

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

interface HookEvent {
  readonly kind: string;
  readonly subagent?: string;
}

/** Which of one hook's events calls for a snapshot. A subagent's do not: it works within its parent's turn. */
export function momentOf(events: readonly HookEvent[]): Moment | undefined {
  return EVENTS.find((kind) => hasOwn(events, kind));
}

/** Whether a hook tells of a tool call here while the session's turn is open in another worktree. */
export function hasEntered(repository: Repository, session: SessionKey, events: readonly HookEvent[]): boolean {
  const open = hasOwn(events, 'tool-use') ? openTurnWorkTree(repository, session) : undefined;
  return open !== undefined && open !== repository.workTree;
}

function hasOwn(events: readonly HookEvent[], wanted: string): boolean {
  return events.some(({ kind, subagent }) => kind === wanted && subagent === undefined);
}

/** A file that names the work tree where a session's turn is open. It is small, since each tool's hook reads it. */
export function openTurnPath(repository: Repository, session: SessionKey): string {
  return localPath(repository, 'snapshots', 'open', stemOf(session));
}

export function openTurnWorkTree(repository: Repository, session: SessionKey): string | undefined {
  const path = openTurnPath(repository, session);
  // `existsSync` costs a hook less than a read that throws.
  return existsSync(path) ? readText(path) : undefined;
}

export function requestFolder(repository: Repository): string {
  return localPath(repository, 'snapshot-requests');
}

export function requestSnapshot(repository: Repository, pid: number, request: SnapshotRequest): void {
  writeLocal(join(requestFolder(repository), String(pid)), request);
}
