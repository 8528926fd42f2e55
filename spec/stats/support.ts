import { viewTool } from '../../lib/agents/registry.ts';
import { sessionOf } from '../../lib/model/session.ts';
import { summaryOf, tallyOf } from '../../lib/model/tally.ts';
import { commitSession } from '../../lib/store/commit.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';

// Sessions written event by event, for specs that need exact times, ids and tokens.

export const TOKENS = { input: 1000, output: 200, cache_read: 10_000, cache_write: 400 };
export const OPUS = 'claude-opus-4-5';

/** `TOKENS` at 5, 25, 0.50 and 6.25 dollars a million. */
export const OPUS_COST = 0.0175;

export const prompt = (text, fields) => ({ kind: 'prompt', text, ...fields });
export const reply = (text, fields) => ({ kind: 'reply', text, ...fields });
export const usage = (fields) => ({ kind: 'usage', model: OPUS, tokens: TOKENS, ...fields });
export const tool = (name, input, { output = '', failed, started, ...fields } = {}) => ({
  kind: 'tool-use',
  tool: { id: 'call', name, input, output, failed, subagent: started },
  ...fields,
});
export const edit = (path, before, after, fields) =>
  tool('Edit', { file_path: `/project/${path}`, old_string: before, new_string: after }, { files: [path], ...fields });

/** Gives events that lack them an id of their own, and times a second apart. */
export function stamped(events, from = '2026-03-02T10:00:00.000Z') {
  return events.map((event, index) => ({
    id: `${event.kind}:${crypto.randomUUID()}`,
    at: new Date(Date.parse(from) + index * 1000).toISOString(),
    ...event,
  }));
}

export function session(id, events, agent = 'claude-code') {
  const stamp = (event, seq) => ({ v: 1, session_id: id, agent, source: 'transcript', seq, ...event });
  const records = stamped(events).map(stamp);
  const summary = summaryOf({ agent, id }, 1, tallyOf(records));
  return { ...sessionOf({ summary, records, problems: [] }, viewTool), records };
}

/** Stores sessions, each in place of any with its id. */
export async function store(project, ...sessions) {
  using traces = new TraceStore(project.repository);
  for (const { summary, records } of sessions) {
    const expected = (await traces.head(summary))?.commit;
    await commitSession(traces, { summary, records, expected, parents: [], segments: [] });
  }
}
