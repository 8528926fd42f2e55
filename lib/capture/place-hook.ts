import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Agent, HookReading, ReadHook } from '../agents/agent.ts';
import { badPayload } from '../agents/payload.ts';
import { agents } from '../agents/registry.ts';
import type { Repository } from '../git/repository.ts';
import { unlessSystemError } from '../model/errors.ts';
import { endsTurn, type HookVerb, type SessionKey } from '../model/event.ts';
import { MAX_SESSION_ID_LENGTH } from '../model/limits.ts';
import { hasOptedOut, isRecorded, type Scope } from '../settings/recorded.ts';
import { isStorableId, stemOf } from '../store/layout.ts';
import type { Invocation } from '../support/environment.ts';
import { writePrivate } from '../support/files.ts';
import { isObject } from '../support/json.ts';
import { repositoryAt, repositoryOfSession, type HookDirectories } from './placement.ts';
import { FOLLOW, startSealer } from './start-sealer.ts';
import { followedPath, mayLeave } from './visits/notice.ts';

// This is all that a hook loads where nothing is recorded, so it imports as little as it can.

export interface HookCall extends Invocation {
  readonly agent: Agent;
  /** Whose hook this is, if another agent ran it. */
  readonly owner?: Agent;
  readonly verb: HookVerb;
  /** Whose settings the hook stands in. */
  readonly scope: Scope;
  /** When the process started, in milliseconds: the closest that libra gets to when the agent fired the hook. */
  readonly startedAt: number;
  payload(): unknown;
}

export interface HookResult {
  readonly session_id?: string;
  readonly recorded: number;
  /** Why nothing was recorded, where a person might want to know. */
  readonly skipped?: string;
}

/** A valid payload, and the repository that records it. */
export interface PlacedHook {
  readonly call: HookCall;
  readonly reading: HookReading;
  readonly repository: Repository;
  readonly session: SessionKey;
}

/** The call with its payload read, as of the agent that made it: some agents run the hooks of others. */
export function asMade(call: HookCall): HookCall {
  const payload = call.payload();
  const maker = isObject(payload) ? agents.find((agent) => agent.recognises?.(payload, call.env)) : undefined;
  return { ...call, ...(maker && { agent: maker, owner: call.agent }), payload: () => payload };
}

/** Validates a payload and finds where it belongs. Gives the hook's result if that is nowhere. */
export function placeHook(call: HookCall, readHook: ReadHook): PlacedHook | HookResult {
  const { agent, verb } = call;
  const reading = readHook(verb, call.payload(), call.env, call.cwd);
  if (!reading) return { recorded: 0 };
  if (!isStorableId(reading.sessionId)) {
    throw badPayload(`the session id is not text of at most ${MAX_SESSION_ID_LENGTH} characters`);
  }
  const session = { agent: agent.name, id: reading.sessionId };
  const repository = repositoryOfSession(directoriesOf(call, reading.cwd), session, verb === 'session-start');
  if (repository && isWanted(call, repository)) return { call, reading, repository, session };
  if (!repository || !hasOptedOut(repository, agent.name)) watchForVisits(call, reading, session, repository);
  // A user-wide hook fires in every folder, so it is no news that one is not recorded.
  if (call.scope === 'user') return { recorded: 0 };
  if (!repository) return { recorded: 0, skipped: 'this is not a git repository' };
  return { recorded: 0, skipped: `run \`libra enable --agent ${agent.name}\` to record this repository` };
}

/** Once a session that is not recorded has named a place in another repository, a sealer looks at each turn that ends. */
function watchForVisits(call: HookCall, reading: HookReading, session: SessionKey, own?: Repository): void {
  const { agent, verb, env } = call;
  const cwd = reading.cwd ?? call.cwd;
  const path = followedPath(env, session);
  if (verb === 'tool-use') {
    if (!existsSync(path) && reading.drafts.some((draft) => mayLeave(draft, cwd, own?.workTree, env)))
      unlessSystemError(() => writePrivate(path, ''));
  } else if (endsTurn(verb) && existsSync(path)) {
    const args = [agent.launchDirectory?.(env) ?? cwd, stemOf(session), FOLLOW, ...transcriptsOf(call, reading)];
    // There is no log to write a failure to; `status` names the session in each repository that lacks it.
    startSealer(call, args).on('error', () => undefined);
  }
}

export function transcriptsOf(call: HookCall, { transcripts, cwd = call.cwd }: HookReading): string[] {
  return transcripts.flatMap((path) => (path ? resolve(cwd, path) : []));
}

/** The repository that the hook runs in, if it records this agent. */
export function recordedRepositoryOf(call: HookCall): Repository | undefined {
  const repository = repositoryAt(directoriesOf(call));
  return repository && isWanted(call, repository) ? repository : undefined;
}

/** A hook that records its owner here also records an agent that runs it, unless that one is switched off. */
function isWanted({ agent, owner, env, scope }: HookCall, repository: Repository): boolean {
  if (isRecorded(repository, agent, env, scope)) return true;
  return owner !== undefined && !hasOptedOut(repository, agent.name) && isRecorded(repository, owner, env, scope);
}

export function directoriesOf({ agent, cwd, env }: HookCall, reported?: string): HookDirectories {
  return { launch: agent.launchDirectory?.(env), reported, cwd, env };
}
