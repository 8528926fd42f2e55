import * as v from 'valibot';
import type { HookVerb, ToolCall } from '../model/event.ts';
import type { Draft } from './agent.ts';
import { anything, parsePayload, requiredText, someText, submittedPrompt } from './payload.ts';

/** The fields of the hook payload that more than one agent has settled on. */
export const lifecycleFields = {
  session_id: requiredText,
  cwd: someText,
  hook_event_name: someText,
  transcript_path: someText,
  agent_transcript_path: someText,
  agent_id: someText,
  agent_type: someText,
  model: someText,
  source: someText,
  reason: someText,
  trigger: someText,
  last_assistant_message: someText,
};

export type LifecyclePayload = v.InferOutput<v.ObjectSchema<typeof lifecycleFields, undefined>>;

const ToolUse = v.object({
  tool_name: requiredText,
  tool_use_id: someText,
  tool_input: anything,
  tool_response: anything,
  error: someText,
});

export type ToolUsePayload = v.InferOutput<typeof ToolUse>;

/** Where agents that share the payload differ. */
export interface Dialect {
  /** Whether a submitted prompt came from the agent's own machinery. */
  isNotice(prompt: string): boolean;
  readTool(use: ToolUsePayload): { tool: Omit<ToolCall, 'id'>; paths: string[] };
}

/** The drafts for one verb, without the turn, model and subagent, which the caller adds. */
export function lifecycleDrafts(verb: HookVerb, hook: LifecyclePayload, raw: unknown, dialect: Dialect): Draft[] {
  switch (verb) {
    case 'session-start':
      return [{ kind: verb, reason: hook.source }];
    case 'prompt': {
      const prompt = submittedPrompt(raw);
      const isNotice = hook.agent_id !== undefined || dialect.isNotice(prompt);
      return [{ kind: isNotice ? 'notice' : verb, provisional: true, text: prompt }];
    }
    case 'tool-use':
      return [toolDraft(parsePayload(ToolUse, raw), dialect)];
    case 'model-update':
      return [{ kind: verb, reason: hook.source }];
    case 'compaction':
      return [{ kind: verb, provisional: true, reason: hook.trigger }];
    case 'stop':
      if (hook.hook_event_name === 'Interrupt') return [{ kind: verb, provisional: true, reason: 'interrupted' }];
      return [...lastReply(hook), { kind: verb }];
    case 'session-end':
      return [{ kind: verb, reason: hook.reason }];
    case 'subagent-start':
      return [{ kind: verb, reason: hook.agent_type }];
    case 'subagent-end':
      return [...lastReply(hook), { kind: verb, reason: hook.agent_type }];
  }
}

/** Adds what every event of a payload has in common. The hooks before and after a compaction are one event. */
export function inContext(drafts: readonly Draft[], hook: LifecyclePayload, turn: string | undefined): Draft[] {
  return drafts.map((draft) => ({
    id: draft.kind === 'compaction' && turn ? `compacting:${turn}` : undefined,
    turn_id: turn,
    subagent: hook.agent_id,
    model: hook.model,
    cwd: hook.cwd,
    ...draft,
  }));
}

function lastReply({ last_assistant_message: text }: LifecyclePayload): Draft[] {
  return text ? [{ kind: 'reply', provisional: true, final: true, text }] : [];
}

function toolDraft(use: ToolUsePayload, dialect: Dialect): Draft {
  const { tool, paths } = dialect.readTool(use);
  const id = use.tool_use_id ?? '';
  const identity = id ? { id: `tool:${id}` } : { provisional: true };
  return { kind: 'tool-use', ...identity, tool: { id, ...tool }, paths };
}
