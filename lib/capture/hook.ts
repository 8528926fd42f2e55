import { accessSync, existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { Agent, Draft, HookReading } from '../agents/agent.ts';
import { badPayload } from '../agents/payload.ts';
import { hasEntered, momentOf, requestSnapshot, type Moment } from '../snapshots/request.ts';
import { peekHead } from '../git/head.ts';
import { type Repository } from '../git/repository.ts';
import { messageOf } from '../model/errors.ts';
import type { HookVerb, RedactedEvent, SessionKey } from '../model/event.ts';
import { MAX_SESSION_ID_LENGTH } from '../model/limits.ts';
import { redactorFor, redactorOptions } from '../redact/repository.ts';
import { peekRules } from '../settings/remembered.ts';
import { logFailure } from '../store/failure-log.ts';
import type { HookRun } from '../store/journal-reader.ts';
import { appendToJournal } from '../store/journal.ts';
import { isStorableId, stemOf } from '../store/layout.ts';
import { optInPath } from '../git/local.ts';
import { builtin } from '../support/builtins.ts';
import type { Invocation } from '../support/environment.ts';
import { relativeToRoots } from '../text/paths.ts';
import { repositoryAt, repositoryOfSession, worktreeOfAgent, type HookDirectories } from './placement.ts';
import { safePrints } from './privacy/prints.ts';
import { answerProbe, PROBE_VARIABLE, tryJournal } from './probe.ts';
import { stamp } from './stamp.ts';

export interface HookCall extends Invocation {
  readonly agent: Agent;
  readonly verb: HookVerb;
  /** When the process started, in RFC 3339: the closest that libra gets to when the agent fired the hook. */
  readonly at: string;
  payload(): unknown;
}

export interface HookResult {
  readonly session_id?: string;
  readonly recorded: number;
  /** Why nothing was recorded, where a person might want to know. */
  readonly skipped?: string;
}

/** Validates one payload, and journals its events redacted. Only a bad payload throws; our own failures are logged. */
export function captureHook(call: HookCall): HookResult {
  const replyPath = call.env[PROBE_VARIABLE];
  if (replyPath) {
    answerProbe(replyPath, call.self[1], () => dryRun(call));
    return { recorded: 0 };
  }
  const reading = readOrLog(call);
  if (!reading) return { recorded: 0 };
  const { agent, verb } = call;
  const session = { agent: agent.name, id: reading.sessionId };
  const repository = repositoryOfSession(directoriesOf(call, reading.cwd), session, verb === 'session-start');
  if (!repository) return { recorded: 0, skipped: 'this is not a git repository' };
  if (!isWanted(agent, repository)) {
    return { recorded: 0, skipped: `run \`libra agent enable --agent ${agent.name}\` to record this repository` };
  }
  try {
    return { session_id: session.id, recorded: journal(call, reading, repository, session) };
  } catch (error) {
    logFailure(repository, session, verb, error);
    return { recorded: 0, skipped: messageOf(error) };
  }
}

function readOrLog(call: HookCall): HookReading | undefined {
  try {
    const reading = call.agent.readHook(call.verb, call.payload(), call.env);
    if (!reading || isStorableId(reading.sessionId)) return reading;
    throw badPayload(`the session id is not text of at most ${MAX_SESSION_ID_LENGTH} characters`);
  } catch (error) {
    // The installed command hides the exit status, so the log is how anyone learns that a payload has changed.
    const repository = repositoryAt(directoriesOf(call));
    if (repository && existsSync(repository.libraDir) && isWanted(call.agent, repository)) {
      logFailure(repository, { agent: call.agent.name }, call.verb, error);
    }
    throw error;
  }
}

/** Every step of a hook but the recording. */
function dryRun(call: HookCall): void {
  call.payload();
  const repository = repositoryAt(directoriesOf(call));
  if (!repository || !isWanted(call.agent, repository)) throw new Error('it does not find this repository enabled');
  redactorOptions(repository.workTree, call.env, { rulesOf: peekRules });
  tryJournal(repository);
  accessSync(join(dirname(call.self[1]), 'seal.cjs'));
}

function directoriesOf({ agent, cwd, env }: HookCall, reported?: string): HookDirectories {
  return { launch: agent.launchDirectory?.(env), reported, cwd, env };
}

function isWanted(agent: Agent, repository: Repository): boolean {
  return !agent.userWide || existsSync(optInPath(repository, agent.name));
}

function journal(call: HookCall, reading: HookReading, repository: Repository, session: SessionKey): number {
  const { verb, at } = call;
  const transcripts = reading.transcripts.flatMap((path) => (path ? resolve(reading.cwd ?? call.cwd, path) : []));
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
    const moment = hasEntered(current, session, reading.drafts) ? 'enter' : momentOf(reading.drafts);
    if (verb !== 'tool-use' || moment) startSealer(call, current, session, moment);
  }
  return records.length;
}

function withHead(draft: Draft, repository: Repository): Draft {
  return draft.kind === 'prompt' || draft.kind === 'stop' ? { ...draft, git: peekHead(repository) } : draft;
}

/** The work tree, and the agent's own name for it if that goes through a symlink or no longer exists. */
function rootsOf({ workTree }: Repository, reported: string | undefined): string[] {
  if (!reported || `${reported}/`.startsWith(`${workTree}/`)) return [workTree];
  if (!existsSync(reported)) return [workTree, reported];
  const inside = relativeToRoots(realpathSync.native(reported), [workTree]);
  if (inside === undefined) return [workTree];
  const suffix = inside === '' ? '' : sep + inside.replaceAll('/', sep);
  return [workTree, reported.endsWith(suffix) ? reported.slice(0, reported.length - suffix.length) : workTree];
}

/** Starts the detached sealer. It inherits the agent's environment, and so knows the same secrets as the hook. */
function startSealer(
  { self: [node, script], agent, at }: HookCall,
  repository: Repository,
  session: SessionKey,
  moment: Moment | undefined,
): void {
  const options = {
    cwd: repository.workTree,
    env: repository.env,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  } as const;
  const args = [join(dirname(script), 'seal.cjs'), stemOf(session), ...(moment ? [moment] : [])];
  const sealer = builtin('node:child_process').spawn(node, args, options);
  sealer.on('error', (error) => logFailure(repository, { agent: agent.name, id: session.id }, 'seal', error)).unref();
  if (moment && sealer.pid) requestSnapshot(repository, sealer.pid, { session, moment, at, workTree: options.cwd });
}
