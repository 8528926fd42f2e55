import { accessSync, existsSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { Draft } from '../agents/agent.ts';
import { peekHead } from '../git/head.ts';
import type { Repository } from '../git/repository.ts';
import { messageOf } from '../model/errors.ts';
import type { RedactedEvent, SessionKey } from '../model/event.ts';
import { redactorFor, redactorOptions } from '../redact/repository.ts';
import { peekRules } from '../settings/remembered.ts';
import { hasEntered, momentOf, requestSnapshot, type Moment } from '../snapshots/request.ts';
import { logFailure } from '../store/failure-log.ts';
import type { HookRun } from '../store/journal-reader.ts';
import { appendToJournal } from '../store/journal.ts';
import { stemOf } from '../store/layout.ts';
import { relativeToRoots } from '../text/paths.ts';
import { isTakenByOtherScope } from './other-scope.ts';
import {
  directoriesOf,
  recordedRepositoryOf,
  transcriptsOf,
  type HookCall,
  type HookResult,
  type PlacedHook,
} from './place-hook.ts';
import { worktreeOfAgent } from './placement.ts';
import { safePrints } from './privacy/prints.ts';
import { tryJournal } from './probe.ts';
import { stamp } from './stamp.ts';
import { startSealer } from './start-sealer.ts';

/** Journals a payload's events, redacted. A failure is logged, and never thrown. */
export function journalHook(placed: PlacedHook): HookResult {
  const { call, repository, session } = placed;
  try {
    return { session_id: session.id, recorded: isTakenByOtherScope(placed) ? 0 : journal(placed) };
  } catch (error) {
    logFailure(repository, session, call.verb, error);
    return { recorded: 0, skipped: messageOf(error) };
  }
}

/** The installed command hides the exit status, so the log is how anyone learns that a payload has changed. */
export function logBadPayload(call: HookCall, error: unknown): void {
  const repository = recordedRepositoryOf(call);
  if (repository && existsSync(repository.libraDir))
    logFailure(repository, { agent: call.agent.name }, call.verb, error);
}

/** Every step of a hook but the recording. */
export function dryRun(call: HookCall): void {
  call.payload();
  const repository = recordedRepositoryOf(call);
  if (!repository) throw new Error('it does not find this repository enabled');
  redactorOptions(repository.workTree, call.env, { rulesOf: peekRules });
  tryJournal(repository);
  accessSync(join(dirname(call.self[1]), 'seal.cjs'));
}

function journal({ call, reading, repository, session }: PlacedHook): number {
  const { verb } = call;
  const at = new Date(call.startedAt).toISOString();
  const transcripts = transcriptsOf(call, reading);
  // The session keeps the rules and secrets of where it began. Its snapshots and its branch follow the agent.
  const current = worktreeOfAgent(repository, directoriesOf(call, reading.cwd));
  const roots = [...new Set([...rootsOf(repository, reading.cwd), current.workTree])];
  const run: HookRun = { verb, at, roots, transcripts, cwd: reading.cwd };
  const found = new Set<string>();
  let records: RedactedEvent[] = [];
  try {
    const context = {
      session,
      source: 'hook' as const,
      roots: run.roots,
      redactor: redactorFor(repository.workTree, call.env),
      found,
    };
    records = reading.drafts.map((draft) => stamp(withHead(draft, current), context, at));
  } finally {
    // Even with no records, the run leads a later seal to the transcript, and the turn gets its snapshot.
    appendToJournal(repository, session, { ...run, secrets: safePrints(session, found) }, records);
    const own = reading.startsTurn ? 'prompt' : momentOf(reading.drafts);
    const moment = hasEntered(current, session, reading.drafts) ? 'enter' : own;
    if (verb !== 'tool-use' || moment) sealLater(call, current, { session, moment, at });
  }
  return records.length;
}

function withHead(draft: Draft, repository: Repository): Draft {
  return draft.kind === 'prompt' || draft.kind === 'stop' ? { ...draft, git: peekHead(repository) } : draft;
}

/** The work tree, and the agent's own name for it if that goes through a symlink or no longer exists. */
function rootsOf({ workTree }: Repository, reported: string | undefined): string[] {
  if (!reported || relativeToRoots(reported, [workTree]) !== undefined) return [workTree];
  if (!existsSync(reported)) return [workTree, reported];
  const inside = relativeToRoots(realpathSync.native(reported), [workTree]);
  if (inside === undefined) return [workTree];
  const suffix = inside === '' ? '' : sep + inside.replaceAll('/', sep);
  return [workTree, reported.endsWith(suffix) ? reported.slice(0, reported.length - suffix.length) : workTree];
}

function sealLater(
  call: HookCall,
  repository: Repository,
  { session, moment, at }: { session: SessionKey; moment: Moment | undefined; at: string },
): void {
  const { workTree, env } = repository;
  const sealer = startSealer({ self: call.self, cwd: workTree, env }, [
    workTree,
    stemOf(session),
    ...(moment ? [String(process.pid)] : []),
  ]);
  sealer.on('error', (error) => logFailure(repository, session, 'seal', error));
  if (moment && sealer.pid) requestSnapshot(repository, sealer.pid, { session, moment, at, workTree });
}
