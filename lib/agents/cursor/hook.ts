import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import type { HookVerb, ToolCall } from '../../model/event.ts';
import type { Env } from '../../support/environment.ts';
import { tryParseJson } from '../../support/json.ts';
import { relativeToRoots } from '../../text/paths.ts';
import type { Draft, HookReading } from '../agent.ts';
import { withCacheApart } from '../cached-tokens.ts';
import { textOf } from '../content.ts';
import {
  anything,
  lenient,
  parsePayload,
  requiredText,
  someNumber,
  someText,
  submittedPrompt,
  tryParse,
} from '../payload.ts';
import { systemPathOf } from '../uri-path.ts';
import { pathsIn } from '../view-paths.ts';
import { subagentAt } from './home.ts';
import { viewTool } from './tools.ts';

const Payload = v.object({
  conversation_id: requiredText,
  generation_id: someText,
  hook_event_name: someText,
  model: someText,
  workspace_roots: lenient(v.array(v.string())),
  transcript_path: someText,
  subagent_id: someText,
  subagent_type: someText,
  status: someText,
  reason: someText,
  trigger: someText,
  text: someText,
  input_tokens: someNumber,
  output_tokens: someNumber,
  cache_read_tokens: someNumber,
  cache_write_tokens: someNumber,
});
type Payload = v.InferOutput<typeof Payload>;

const ToolUse = v.object({
  tool_name: requiredText,
  tool_use_id: someText,
  tool_input: anything,
  tool_output: anything,
  error_message: someText,
});

const ShellOutput = v.object({ output: someText, stdout: someText, stderr: someText, exitCode: v.number() });

/** These say again what `postToolUse` says. `preToolUse` comes through Claude Code's settings. */
const REDUNDANT = /^(?:preToolUse|(?:before|after)(?:ShellExecution|MCPExecution|ReadFile|FileEdit|AgentThought))$/;

const STOP_REASONS = new Map([
  ['aborted', 'interrupted'],
  ['error', 'error'],
]);

export function readHook(verb: HookVerb, raw: unknown, _env: Env, hookCwd: string): HookReading | undefined {
  const hook = parsePayload(Payload, raw);
  if (REDUNDANT.test(hook.hook_event_name ?? '')) return undefined;
  const { conversation_id, generation_id, transcript_path } = hook;
  const { sessionId = conversation_id, subagent = hook.subagent_id } = subagentAt(transcript_path ?? '') ?? {};
  const cwd = workspaceOf(hook.workspace_roots?.map(systemPathOf) ?? [], hookCwd);
  const context = {
    // With `-p`, the generation is the conversation.
    turn_id: generation_id === conversation_id ? undefined : generation_id,
    // `default` leaves the choice to Cursor, which does not tell it.
    model: hook.model === 'default' ? undefined : hook.model || undefined,
    subagent,
    cwd,
  };
  const drafts = draftsOf(verb, hook, raw).map((draft) => ({ ...context, ...draft }));
  return { sessionId, cwd, transcripts: [transcript_path], drafts };
}

/** A project's hooks run in its own root. The user's run elsewhere, and are for the first root that git tracks. */
function workspaceOf(roots: readonly string[], hookCwd: string): string | undefined {
  const own = roots.find((root) => relativeToRoots(root, [hookCwd]) === '');
  return own ?? roots.find((root) => existsSync(join(root, '.git'))) ?? roots[0];
}

function draftsOf(verb: HookVerb, hook: Payload, raw: unknown): Draft[] {
  if (hook.hook_event_name === 'afterAgentResponse') return [...replyDrafts(hook), ...usageDrafts(hook)];
  switch (verb) {
    case 'prompt':
      return [promptDraft(hook, raw)];
    case 'tool-use':
      return [toolDraft(raw)];
    case 'stop': {
      const reason = STOP_REASONS.get(hook.status ?? '');
      return [...usageDrafts(hook), { kind: verb, reason, provisional: reason ? true : undefined }];
    }
    default:
      return [{ kind: verb, reason: hook.reason ?? hook.trigger ?? hook.subagent_type }];
  }
}

/** The id tells a second delivery of the hook, which time cannot: the session's start is reported at the same moment. */
function promptDraft({ conversation_id, generation_id: turn = conversation_id }: Payload, raw: unknown): Draft {
  const text = submittedPrompt(raw);
  return { id: turn && turn !== conversation_id ? `sent:${turn}` : undefined, kind: 'prompt', provisional: true, text };
}

/** The hook runs a turn's replies together, so it counts only where no transcript has them apart. */
function replyDrafts({ text, transcript_path: path }: Payload): Draft[] {
  return text && !(path && existsSync(path)) ? [{ kind: 'reply', provisional: true, final: true, text }] : [];
}

/** The totals of a turn, which both of its last hooks give. */
function usageDrafts(hook: Payload): Draft[] {
  if (hook.input_tokens === undefined && hook.output_tokens === undefined) return [];
  const tokens = withCacheApart({
    input: hook.input_tokens,
    output: hook.output_tokens,
    cache_read: hook.cache_read_tokens,
    cache_write: hook.cache_write_tokens,
  });
  return [{ id: `usage:${hook.conversation_id}:${hook.generation_id}`, kind: 'usage', tokens }];
}

/** The transcript has no call ids, so this one only tells a second delivery of the hook. */
function toolDraft(raw: unknown): Draft {
  const { tool_name: name, tool_use_id: id = '', tool_input: input, ...use } = parsePayload(ToolUse, raw);
  const result =
    use.error_message === undefined ? resultOf(use.tool_output) : { output: use.error_message, failed: true };
  const tool = { id, name, input, ...result };
  return {
    id: id ? `call:${name}:${id}` : undefined,
    kind: 'tool-use',
    provisional: true,
    tool,
    paths: pathsIn(viewTool(tool)),
  };
}

function resultOf(output: unknown): Pick<ToolCall, 'output' | 'failed' | 'exit_code'> {
  const shell = tryParse(ShellOutput, typeof output === 'string' ? tryParseJson(output) : output);
  if (!shell) return { output: textOf(output) };
  const text = [shell.output, shell.stdout, shell.stderr].filter(Boolean).join('\n');
  return { output: text, exit_code: shell.exitCode, failed: shell.exitCode !== 0 || undefined };
}
