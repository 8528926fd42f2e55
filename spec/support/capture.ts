import { agentNamed, agents } from '../../lib/agents/registry.ts';
import { journalHook } from '../../lib/capture/journal-hook.ts';
import { asMade, placeHook } from '../../lib/capture/place-hook.ts';
import { sealSession } from '../../lib/capture/seal.ts';
import { Sessions } from '../../lib/sessions/sessions.ts';
import { optInPath } from '../../lib/git/local.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { writePrivate } from '../../lib/support/files.ts';

// The hook, the seal and the reader inside the spec's own process, which is quick and leaves the order to the spec.

let latest = 0;

/** Each agent's reader of payloads, loaded ahead so that `journal` need not be awaited. */
export const hookReaders = new Map(await Promise.all(agents.map(async (agent) => [agent.name, await agent.hook()])));

/** The time, never the same twice. */
export function now() {
  latest = Math.max(latest + 1, Date.now());
  return new Date(latest).toISOString();
}

/** Journals one payload. `true` stands in for the sealer that the hook starts. A spec may `deliver` it itself. */
export function journal(project, agent, verb, payload, at = now()) {
  if (project.deliver) return project.deliver(verb, payload);
  const { dir: cwd, env } = project;
  const call = asMade({
    agent: agentNamed(agent),
    scope: 'project',
    verb,
    startedAt: Date.parse(at),
    cwd,
    env,
    self: ['true', ''],
    payload: () => payload,
  });
  const placed = placeHook(call, hookReaders.get(call.agent.name));
  return placed.repository ? journalHook(placed) : placed;
}

export async function seal(project, agent, id, options) {
  using store = new TraceStore(project.repository);
  return await sealSession(store, { agent, id }, options);
}

export async function readSession(project, id) {
  using sessions = await Sessions.open(project.repository);
  return await sessions.read(await sessions.resolve(id));
}

export function optIn(project, agent) {
  writePrivate(optInPath(project.repository, agent), '');
}

export const ofKind = (events, kind) => events.filter((event) => event.kind === kind);
