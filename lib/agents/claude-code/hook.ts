import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import { isObject } from '../../support/json.ts';
import type { Draft, HookReading } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import { inContext, lifecycleDrafts, lifecycleFields, type Dialect } from '../lifecycle-hook.ts';
import { parsePayload, someText } from '../payload.ts';
import { isNotice } from './messages.ts';
import { pathsOf, resultText } from './tools.ts';

const Payload = v.object({ ...lifecycleFields, prompt_id: someText, to_model: someText });
type Payload = v.InferOutput<typeof Payload>;

/** Events that add nothing to the ones that libra records. */
const REDUNDANT = new Set(['MessageDisplay', 'PermissionRequest', 'PostToolBatch', 'PreModelSwitch']);

const dialect: Dialect = {
  isNotice,
  readTool({ tool_name: name, tool_input: input, tool_response: response, error }) {
    const output = error ?? (response === undefined ? undefined : (resultText(response) ?? textOf(response)));
    const failed = error === undefined ? undefined : true;
    const tool = { name, input, output, failed, subagent: fieldOf(response, 'agentId') };
    return { tool, paths: pathsOf(name, input) };
  },
};

export function readHook(verb: HookVerb, raw: unknown): HookReading | undefined {
  if (isForeign(raw)) return undefined;
  const hook = parsePayload(Payload, raw);
  // Hooks add a context size to the model's name, as in `[1m]`; the transcript does not.
  const model = (hook.to_model ?? hook.model)?.replace(/\[\w+\]$/, '');
  return {
    sessionId: hook.session_id,
    cwd: hook.cwd,
    transcripts: [hook.transcript_path],
    drafts: inContext(draftsOf(verb, hook, raw), { ...hook, model }, hook.prompt_id),
  };
}

/** Other agents run the hooks in Claude Code's project settings too, and send fields that it never does. */
function isForeign(raw: unknown): boolean {
  if (!isObject(raw)) return false;
  const transcript = fieldOf(raw, 'transcript_path');
  const hasOwnTranscript = transcript !== undefined && !transcript.endsWith('events.jsonl');
  return 'cursor_version' in raw || ('timestamp' in raw && !hasOwnTranscript);
}

function draftsOf(verb: HookVerb, hook: Payload, raw: unknown): Draft[] {
  if (REDUNDANT.has(hook.hook_event_name ?? '')) return [];
  // The summariser of a compaction reports as a subagent with no type.
  if (verb === 'subagent-end' && hook.agent_type === '') return [];
  if (verb === 'stop' && hook.hook_event_name === 'StopFailure') {
    return [{ kind: verb, provisional: true, reason: 'error', text: hook.last_assistant_message }];
  }
  return lifecycleDrafts(verb, hook, raw, dialect);
}
