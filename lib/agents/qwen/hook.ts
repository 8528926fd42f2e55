import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import type { Draft, HookReading } from '../agent.ts';
import { hookedCall } from '../calls.ts';
import { inContext, lifecycleFields } from '../lifecycle-hook.ts';
import { anything, lenient, parsePayload, requiredText, someText } from '../payload.ts';
import { resultOf, textOfParts, withoutAdditions } from './messages.ts';
import { pathsOf } from './tools.ts';

const Payload = v.object({ ...lifecycleFields, prompt: someText, submitted_prompt: someText });
type Payload = v.InferOutput<typeof Payload>;

const ToolUse = v.object({
  tool_name: requiredText,
  /** The transcript's id for the call. `tool_use_id` is made up for the hooks. */
  tool_call_id: someText,
  tool_input: anything,
  tool_response: lenient(v.object({ llmContent: v.unknown() })),
  error: someText,
});

export function readHook(verb: HookVerb, raw: unknown): HookReading | undefined {
  const hook = parsePayload(Payload, raw);
  // The prompt's event fires again after each batch of tools, with no text.
  if (verb === 'prompt' && !withoutAdditions(hook.prompt ?? '')) return undefined;
  return {
    sessionId: hook.session_id,
    cwd: hook.cwd,
    transcripts: [hook.transcript_path],
    drafts: inContext(draftsOf(verb, hook, raw), hook, undefined),
  };
}

function draftsOf(verb: HookVerb, hook: Payload, raw: unknown): Draft[] {
  if (verb === 'tool-use') return [toolDraft(parsePayload(ToolUse, raw))];
  if (verb === 'prompt') return [promptDraft(hook)];
  if (verb === 'stop' && hook.hook_event_name === 'StopFailure') return [{ kind: verb, reason: 'error' }];
  const reason = hook.source ?? hook.reason ?? hook.trigger ?? hook.agent_type;
  // With no transcript, which a setting can turn off, the hook is the only witness of a reply.
  const text = hook.transcript_path ? undefined : hook.last_assistant_message;
  const replies = text ? [{ kind: 'reply', final: true, text }] : [];
  return [...replies, { kind: verb, reason, provisional: verb === 'compaction' || undefined }];
}

/**
 * Only a person's prompt has `submitted_prompt`, but not all of them do. For the others the transcript tells whose it
 * is, and the hook asks only for a snapshot, unless a turn is open.
 */
function promptDraft({ prompt = '', submitted_prompt }: Payload): Draft {
  if (submitted_prompt === undefined) return { id: 'start', kind: 'session-start' };
  return { kind: 'prompt', provisional: true, text: withoutAdditions(prompt) };
}

function toolDraft(use: v.InferOutput<typeof ToolUse>): Draft {
  const { tool_name: name, tool_call_id: id = '', tool_input: input, tool_response: response, error } = use;
  const text = error ?? (response && textOfParts(response.llmContent));
  const tool = { id, name, input, ...(text !== undefined && resultOf(name, text, error !== undefined)) };
  return hookedCall(tool, pathsOf(tool));
}
