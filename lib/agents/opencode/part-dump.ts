import * as v from 'valibot';
import type { Draft } from '../agent.ts';
import type { ReaderMemory } from '../jsonl/format.ts';
import { jsonlSource } from '../jsonl/source.ts';
import { READER } from '../opencode-core/messages.ts';
import { readMessage } from '../opencode-core/part-tables.ts';
import { someText, tryParse } from '../payload.ts';

const Line = v.looseObject({
  type: v.string(),
  _role: v.picklist(['user', 'assistant']),
  _cwd: v.string(),
  _ts: v.number(),
  _model: someText,
});

/**
 * The source for a dump of one session's parts, as the monitor Irrlicht records them: a part on each line, with some of
 * its message's fields and no ids.
 */
export const partDumpSource = jsonlSource({
  reader: READER,
  locate: () => [],
  identify({ head: [first] }) {
    const line = tryParse(Line, first);
    return line && { sessionId: `dump_${line._ts}`, cwd: line._cwd };
  },
  isKnown: (record) => v.is(Line, record),
  read(record, _, memory) {
    const line = tryParse(Line, record);
    return line ? readLine(line, memory) : [];
  },
});

/** Each part is read as a message of its own. */
function readLine(part: v.InferOutput<typeof Line>, memory: ReaderMemory): Draft[] {
  const { type, tokens, cost, _role: role, _ts: at, _model, _error } = part;
  // Parts of several dumps must not look like a fork's copies, so the time is part of the id.
  const id = `${at}.${(memory.count = Number(memory.count ?? 0) + 1)}`;
  const error = memory.hasFailed ? undefined : _error;
  memory.model = _model ?? memory.model;
  memory.hasFailed = Boolean(_error);
  if (role === 'user') memory.isCompacting = type === 'compaction';
  const fields = { modelID: memory.model, summary: memory.isCompacting, time: { completed: at } };
  const { drafts, model } = readMessage({ id, role, tokens, cost, error, ...fields }, [{ ...part, id }], false);
  return drafts.map((draft) => ({ model, ...draft, at: draft.at ?? at }));
}
