import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import { isObject } from '../../support/json.ts';
import type { Draft, HookReading } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import { inContext, lifecycleDrafts, lifecycleFields, type Dialect } from '../lifecycle-hook.ts';
import { parsePayload, someText } from '../payload.ts';
import { noticeOf, withoutAdditions } from './messages.ts';
import { outputOf } from './results.ts';
import { pathsOf } from './tools.ts';

const Payload = v.object({ ...lifecycleFields, prompt_id: someText, to_model: someText });
type Payload = v.InferOutput<typeof Payload>;

/** Events that add nothing to the ones that libra records. */
const REDUNDANT = new Set(['MessageDisplay', 'PermissionRequest', 'PostToolBatch', 'PreModelSwitch']);

const dialect: Dialect = {
  isNotice: (prompt) => noticeOf(unwrapped(prompt)) !== undefined,
  readTool({ tool_name: name, tool_input: input, tool_response: response, error }) {
    const output = error ?? (response === undefined ? undefined : (outputOf(response) ?? textOf(response)));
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
  return 'timestamp' in raw && !hasOwnTranscript;
}

function draftsOf(verb: HookVerb, hook: Payload, raw: unknown): Draft[] {
  if (REDUNDANT.has(hook.hook_event_name ?? '')) return [];
  // The summariser of a compaction reports as a subagent with no type.
  if (verb === 'subagent-end' && hook.agent_type === '') return [];
  if (verb === 'stop' && hook.hook_event_name === 'StopFailure') {
    return [{ kind: verb, provisional: true, reason: 'error', text: hook.last_assistant_message }];
  }
  const drafts = lifecycleDrafts(verb, hook, raw, dialect);
  return verb === 'prompt' ? drafts.map(asTranscribed) : drafts;
}

/** A submitted message with the text that the transcript's reader gives it, by which the two are matched. */
function asTranscribed(draft: Draft): Draft {
  const text = unwrapped(draft.text ?? '');
  return { ...draft, text: noticeOf(text) ?? text };
}

function unwrapped(prompt: string): string {
  return withoutAdditions(prompt) || prompt;
}
