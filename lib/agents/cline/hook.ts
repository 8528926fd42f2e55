import { basename } from 'node:path';
import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import type { Env } from '../../support/environment.ts';
import type { Draft, HookReading } from '../agent.ts';
import { hookedCall } from '../calls.ts';
import { fieldOf } from '../content.ts';
import { anything, lenient, parsePayload, requiredText, someText } from '../payload.ts';
import { pathsIn } from '../view-paths.ts';
import { callsOf, resultsOf } from './calls.ts';
import { messagesPath } from './home.ts';
import { viewTool } from './tools.ts';

const Payload = v.object({
  sessionContext: v.object({ rootSessionId: requiredText }),
  hookName: someText,
  timestamp: someText,
  workspaceRoots: lenient(v.array(v.string())),
  agent_id: someText,
  parent_agent_id: someText,
  error: anything,
});
type Payload = v.InferOutput<typeof Payload>;

const ToolUse = v.object({
  tool_result: v.object({ id: someText, name: requiredText, input: anything, output: anything, error: someText }),
});

/** No payload has the prompt, the model or the tokens. They come from the session's messages. */
export function readHook(verb: HookVerb, raw: unknown, env: Env): HookReading {
  const hook = parsePayload(Payload, raw);
  const sessionId = hook.sessionContext.rootSessionId;
  const subagent = hook.parent_agent_id ? hook.agent_id : undefined;
  const cwd = hook.workspaceRoots?.[0];
  return {
    sessionId,
    cwd,
    transcripts: [messagesPath(env, basename(sessionId))],
    startsTurn: verb === 'prompt' && subagent === undefined,
    drafts: draftsOf(verb, hook, raw).map((draft) => ({ ...draft, at: hook.timestamp, subagent, cwd })),
  };
}

function draftsOf(verb: HookVerb, { hookName, parent_agent_id, error }: Payload, raw: unknown): Draft[] {
  if (verb === 'tool-use') return toolDrafts(raw);
  if (parent_agent_id) return [{ kind: verb === 'prompt' ? 'subagent-start' : 'subagent-end' }];
  if (verb === 'prompt' || verb === 'session-start') return [{ id: 'start', kind: 'session-start' }];
  if (hookName === 'agent_error')
    return [{ kind: 'stop', provisional: true, reason: 'error', text: fieldOf(error, 'message') }];
  return [{ kind: verb, reason: hookName === 'agent_abort' ? 'interrupted' : undefined }];
}

function toolDrafts(raw: unknown): Draft[] {
  const { id = '', name, input, output, error } = parsePayload(ToolUse, raw).tool_result;
  const calls = callsOf(id, name, input);
  const results = resultsOf(output, calls.length, error);
  return calls.map((call, index) => hookedCall({ ...call, ...results[index] }, pathsIn(viewTool(call))));
}
