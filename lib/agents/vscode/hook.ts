import { basename, join } from 'node:path';
import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import type { Env } from '../../support/environment.ts';
import { isObject } from '../../support/json.ts';
import type { Draft, HookReading } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import { lifecycleDrafts, lifecycleFields, type Dialect } from '../lifecycle-hook.ts';
import { parsePayload, someText } from '../payload.ts';
import { callDraft } from './calls.ts';

const Payload = v.object({ ...lifecycleFields, timestamp: someText });

const dialect: Dialect = {
  isNotice: () => false,
  readTool: ({ tool_name: name, tool_input: input, tool_response: response }) => ({
    tool: { name, input, output: response === undefined ? undefined : textOf(response) },
    paths: [],
  }),
};

export function readHook(verb: HookVerb, raw: unknown, env: Env): HookReading | undefined {
  const transcript = fieldOf(raw, 'transcript_path');
  // A CLI runs the same hook files, and sends a payload of the same shape.
  if (transcript?.endsWith('events.jsonl') ?? env.COPILOT_CLI) return undefined;
  // Early versions call the id `sessionId`.
  const hook = parsePayload(Payload, isObject(raw) ? { session_id: raw.sessionId, ...raw } : raw);
  const { session_id: sessionId, cwd } = hook;
  const chat = transcript && join(transcript, '../../../chatSessions', `${basename(sessionId)}.jsonl`);
  const drafts = lifecycleDrafts(verb, hook, raw, dialect).map(
    // Each hook of one event gets the same timestamp, so a second delivery is known however late it runs.
    (draft): Draft => ({
      ...(draft.tool ? callDraft(draft.tool) : draft),
      at: hook.timestamp,
      subagent: hook.agent_id,
      cwd,
    }),
  );
  return { sessionId, cwd, transcripts: [transcript, chat], drafts };
}
