import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import type { Draft, HookReading } from '../agent.ts';
import { anything, lenient, parsePayload, requiredText, someFlag, someNumber, someText } from '../payload.ts';
import { modelId } from './model.ts';
import { callOf } from './tools.ts';

const readPayload = (raw: unknown) =>
  parsePayload(
    v.object({
      conversationId: requiredText,
      workspacePaths: lenient(v.array(v.string())),
      transcriptPath: someText,
      modelName: someText,
      invocationNum: someNumber,
      fullyIdle: someFlag,
      error: someText,
      toolCall: anything,
    }),
    raw,
  );
type Payload = ReturnType<typeof readPayload>;

export function readHook(verb: HookVerb, raw: unknown): HookReading | undefined {
  const hook = readPayload(raw);
  // There is no prompt event: a turn starts with model call 0, and ends with the stop that leaves nothing running.
  if ((verb === 'prompt' && hook.invocationNum) || (verb === 'stop' && hook.fullyIdle === false)) return undefined;
  // With several workspaces, the hook's own directory tells which one's hooks these are.
  const cwd = hook.workspacePaths?.length === 1 ? hook.workspacePaths[0] : undefined;
  return {
    sessionId: hook.conversationId,
    cwd,
    transcripts: [hook.transcriptPath],
    drafts: draftsOf(verb, hook).map((draft) => ({ ...draft, model: modelId(hook.modelName), cwd })),
  };
}

function draftsOf(verb: HookVerb, { toolCall, error }: Payload): Draft[] {
  if (verb === 'prompt' || verb === 'session-start') return [{ id: 'start', kind: 'session-start' }];
  if (verb !== 'tool-use') return [{ kind: verb, reason: error ? 'error' : undefined, text: error || undefined }];
  const { tool, paths } = callOf(toolCall);
  // Early versions do not say which call has ended.
  if (tool.name === undefined) return [];
  return [
    {
      kind: verb,
      provisional: true,
      tool: { ...tool, output: error ?? '', failed: Boolean(error) || undefined },
      paths,
    },
  ];
}
