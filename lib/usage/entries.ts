import { hash } from 'node:crypto';
import { viewTool } from '../agents/registry.ts';
import type { Session } from '../model/session.ts';
import type { SessionEvent } from '../model/timeline.ts';
import { costOf } from './prices.ts';
import type { Entry } from './work.ts';

const KINDS = new Map<string, Entry['kind']>([
  ['prompt', 'turn'],
  ['tool-use', 'tool'],
  ['usage', 'call'],
]);

/** An id with a long random part. Others, such as a position in the transcript, recur in unrelated sessions. */
const UNIQUE = /[a-z0-9]{12}/i;

/** A session's turns, tool calls and model calls, in order. */
export function entriesOf({ summary, events }: Pick<Session, 'summary' | 'events'>): Entry[] {
  const next = followingCalls(events);
  const latestModel = new Map<string | undefined, string | undefined>();
  const identify = identifier(summary.id);
  let branch = events.find(({ git }) => git?.branch)?.git?.branch ?? '';
  return events.flatMap((event, index) => {
    branch = event.git?.branch ?? branch;
    const kind = KINDS.get(event.kind);
    if (!kind) return [];
    // Hooks and transcripts spell a model differently, so everything takes the spelling of a model call.
    const model = next[index]?.model ?? latestModel.get(event.subagent) ?? event.model ?? summary.model ?? '';
    if (kind === 'call') latestModel.set(event.subagent, model);
    const key = keyOf(`${event.agent} ${identify(event, next[index])}`);
    const { at, tokens, tool } = event;
    const cost = kind === 'call' ? costOf(model, event) : undefined;
    return { kind, key, time: Date.parse(at), model, branch, tokens, cost, tool: tool?.name, edited: editedBy(event) };
  });
}

/** For each event, the first model call from there on by the same agent or subagent. */
function followingCalls(events: readonly SessionEvent[]): (SessionEvent | undefined)[] {
  const upcoming = new Map<string | undefined, SessionEvent>();
  return events
    .toReversed()
    .map((event) => {
      if (event.kind === 'usage') upcoming.set(event.subagent, event);
      return upcoming.get(event.subagent);
    })
    .reverse();
}

/** Names events so that a fork's copy gets the same name. One with no unique id is the nth of its turn or model call. */
function identifier(session: string): (event: SessionEvent, nextCall: SessionEvent | undefined) => string {
  const seen = new Map<string, number>();
  return ({ id, kind, turn_id = '' }, nextCall) => {
    if (kind === 'usage' || UNIQUE.test(id)) return id;
    const anchor = `${kind} ${UNIQUE.test(turn_id) ? turn_id : (nextCall?.id ?? session)}`;
    const nth = seen.get(anchor) ?? 0;
    seen.set(anchor, nth + 1);
    return `${anchor} ${nth}`;
  };
}

function editedBy({ agent, tool, files }: SessionEvent): readonly string[] | undefined {
  return files && tool && !tool.failed && viewTool(agent, tool).edits.length > 0 ? files : undefined;
}

/** 52 bits, which a number holds exactly: among two million entries, the odds of any two colliding are 1 in 2,000. */
function keyOf(name: string): number {
  return Number.parseInt(hash('sha1', name).slice(0, 13), 16);
}
