import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import type { Draft, HookReading } from '../agent.ts';
import { textOf } from '../content.ts';
import { inContext, lifecycleDrafts, lifecycleFields, type Dialect } from '../lifecycle-hook.ts';
import { parsePayload, someText } from '../payload.ts';
import { pathsOf, resultOf } from './tools.ts';
import { isAutomatic, subagentResult, withoutPreamble } from './wrapping.ts';

const Payload = v.object({ ...lifecycleFields, turn_id: someText });

/** Events that add nothing to the ones that libra records and the rollout. */
const REDUNDANT = new Set(['PermissionRequest', 'PreModelRequest', 'PostModelRequest']);

const dialect: Dialect = {
  isNotice: isAutomatic,
  readTool({ tool_name, tool_input: input, tool_response: response }) {
    // Hooks join a built-in tool's namespace to its name with nothing between.
    const name = tool_name.replace(/^collaboration(?=.)/, '');
    const result = response === undefined ? undefined : resultOf(textOf(response));
    return { tool: { name, input, ...result }, paths: pathsOf(name, input) };
  },
};

export function readHook(verb: HookVerb, raw: unknown): HookReading {
  const hook = parsePayload(Payload, raw);
  const drafts = REDUNDANT.has(hook.hook_event_name ?? '') ? [] : lifecycleDrafts(verb, hook, raw, dialect);
  return {
    sessionId: hook.session_id,
    cwd: hook.cwd,
    transcripts: [hook.transcript_path, hook.agent_transcript_path],
    drafts: inContext(drafts.map(unwrapped), hook, hook.turn_id),
  };
}

/** Gives a message the text that the rollout's reader gives it, so that the two are one event. */
function unwrapped(draft: Draft): Draft {
  const { kind, text = '' } = draft;
  if (kind === 'prompt') return { ...draft, text: withoutPreamble(text).text };
  return kind === 'notice' ? { ...draft, text: subagentResult(text) ?? text } : draft;
}
