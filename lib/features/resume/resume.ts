import { randomUUID } from 'node:crypto';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { rebuiltMark } from '../../agents/rebuilt.ts';
import { agents, findAgent } from '../../agents/registry.ts';
import type { PastMessage, Resumer } from '../../agents/resumer.ts';
import { LibraError, usageError } from '../../model/errors.ts';
import type { Session } from '../../model/session.ts';
import type { Step } from '../../model/turn.ts';
import type { SessionHandle } from '../../sessions/listing.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import type { Invocation } from '../../support/environment.ts';
import { conversationOf } from './conversation.ts';
import { fit } from './fit.ts';

export interface Resumed {
  /** The new session's id. */
  readonly session_id: string;
  readonly origin: string;
  readonly agent: string;
  readonly transcript: string;
  readonly command: string;
  /** How many messages and tool calls were cut, or left out, to fit the context. */
  readonly shortened: number;
  readonly dropped: number;
}

/** Writes a stored session as a new transcript of `agent`, for that agent to continue in `cwd`. */
export async function resumeSession(
  sessions: Sessions,
  handle: SessionHandle,
  agent: string,
  { cwd, env }: Invocation,
): Promise<Resumed> {
  const rebuild = await resumerOf(agent);
  const steps = await withOrigins(sessions, await sessions.read(handle));
  const { messages, shortened, dropped } = fit(conversationOf(steps, sessions.store.repository.workTree));
  if (messages.length === 0) {
    throw new LibraError('empty-session', `session ${handle.id} has no conversation to continue`, {
      hint: 'Run `libra session list` to choose another.',
    });
  }
  const id = randomUUID();
  const at = new Date().toISOString();
  const { path, records, command } = rebuild({
    id,
    cwd: realpathSync(cwd),
    env,
    at,
    messages: framed(messages, dropped),
  });
  const lines = records.map((record) => `${JSON.stringify({ ...record, ...rebuiltMark(handle.id, at) })}\n`);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, lines.join(''), { flag: 'wx', mode: 0o600 });
  return { session_id: id, origin: handle.id, agent, transcript: path, command, shortened, dropped };
}

async function resumerOf(name: string): Promise<Resumer> {
  const resumer = await findAgent(name)?.resumer?.();
  if (resumer) return resumer;
  const choices = agents.filter((agent) => 'resumer' in agent).map((agent) => `--agent ${agent.name}`);
  throw usageError(
    `libra cannot write a transcript for ${name}`,
    `Continue in another agent, with ${choices.join(' or ')}.`,
  );
}

/** A continuation stores only what is new, so what came before it is read from its origin, and from that one's. */
async function withOrigins(sessions: Sessions, { summary, turns }: Session, seen: string[] = []): Promise<Step[]> {
  const steps = turns.flatMap((turn) => turn.steps);
  const start = steps.find(({ event }) => event.origin !== undefined)?.event;
  const handle = sessions.handles.find(({ id }) => id === start?.origin && !seen.includes(id));
  const origin = handle && (await sessions.tryRead(handle));
  if (!start || !origin) return steps;
  const earlier = await withOrigins(sessions, origin, [...seen, summary.id]);
  return [...earlier.filter(({ event }) => event.at <= start.at), ...steps];
}

/** Models expect the user to speak first and the assistant last, and should know what they are not being shown. */
function framed(messages: readonly PastMessage[], dropped: number): PastMessage[] {
  const gap = `(${dropped} earlier messages and tool calls of this conversation are left out.)`;
  const opening = dropped > 0 ? gap : '(This conversation was recorded from here on.)';
  return [
    ...(dropped > 0 || messages[0]?.role !== 'user' ? [{ role: 'user', text: opening } as const] : []),
    ...messages,
    ...(messages.at(-1)?.role === 'assistant'
      ? []
      : [{ role: 'assistant', text: '(The turn stopped here.)' } as const]),
  ];
}
