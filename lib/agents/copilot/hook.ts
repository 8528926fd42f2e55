import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import type { Env } from '../../support/environment.ts';
import type { Draft, HookReading } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { anything, parsePayload, requiredText, someText, submittedPrompt } from '../payload.ts';
import { sessionsFolder, TRANSCRIPT_FILE } from './home.ts';
import { inputOf, pathsOf, resultOf } from './tools.ts';

const readPayload = (raw: unknown) =>
  parsePayload(
    v.object({
      sessionId: requiredText,
      cwd: someText,
      transcriptPath: someText,
      agentId: someText,
      agentType: someText,
      parentAgentId: someText,
      source: someText,
      reason: someText,
      trigger: someText,
    }),
    raw,
  );
type Payload = ReturnType<typeof readPayload>;

export function readHook(verb: HookVerb, raw: unknown, env: Env): HookReading | undefined {
  // An editor runs these hooks too. The CLI gives none of libra's events this field.
  if (fieldOf(raw, 'hook_event_name') !== undefined) return undefined;
  const hook = readPayload(raw);
  const sessionId = rootSessionOf(hook, env);
  // A subagent's `agentStop` is not the end of the turn, and `subagentStop` follows it.
  if (sessionId === undefined || (verb === 'stop' && hook.agentId)) return undefined;
  return {
    sessionId,
    cwd: hook.cwd,
    transcripts: [hook.transcriptPath ?? join(sessionsFolder(env), basename(sessionId), TRANSCRIPT_FILE)],
    drafts: draftsOf(verb, hook, raw).map((draft) => ({ ...draft, subagent: hook.agentId, cwd: hook.cwd })),
  };
}

/**
 * A subagent's hooks carry its own id as the session's. Those of a subagent's subagent do not name the session at all,
 * and are left to the transcript.
 */
function rootSessionOf({ sessionId, agentId, parentAgentId, transcriptPath }: Payload, env: Env): string | undefined {
  if (!agentId || !parentAgentId) return sessionId;
  if (transcriptPath?.endsWith(TRANSCRIPT_FILE)) return basename(dirname(transcriptPath));
  const folder = sessionsFolder(env);
  return existsSync(folder) && !existsSync(join(folder, basename(parentAgentId))) ? undefined : parentAgentId;
}

function draftsOf(verb: HookVerb, hook: Payload, raw: unknown): Draft[] {
  if (verb === 'prompt') {
    const prompt = submittedPrompt(raw);
    return hook.agentId ? [] : [{ kind: verb, provisional: true, text: prompt }];
  }
  if (verb === 'tool-use') return [toolDraft(raw)];
  const reason = hook.source ?? hook.reason ?? hook.trigger ?? hook.agentType;
  return [{ kind: verb, reason, provisional: verb === 'compaction' || undefined }];
}

/** The hook has no id for the call, so the transcript's record replaces it. */
function toolDraft(raw: unknown): Draft {
  const use = parsePayload(
    v.object({ toolName: requiredText, toolArgs: anything, toolResult: anything, error: someText }),
    raw,
  );
  const [name, input] = [use.toolName, inputOf(use.toolArgs)];
  const text = use.error ?? fieldOf(use.toolResult, 'textResultForLlm');
  const result = text === undefined ? undefined : resultOf(text, fieldOf(use.toolResult, 'resultType') !== 'success');
  return { kind: 'tool-use', provisional: true, tool: { id: '', name, input, ...result }, paths: pathsOf(name, input) };
}
