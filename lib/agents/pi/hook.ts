import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import type { Draft, HookReading } from '../agent.ts';
import { hookedCall } from '../calls.ts';
import { anything, lenient, parsePayload, requiredText, someFlag, someNumber, someText } from '../payload.ts';
import { blocksOf, Message, promptOf, resultOf, saidIn, usageDrafts } from './messages.ts';
import { pathsOf, SCRIPT } from './tools.ts';

/** What libra's extension sends. */
const Payload = v.object({
  sessionId: requiredText,
  sessionFile: someText,
  cwd: someText,
  model: someText,
  time: someNumber,
  reason: someText,
  message: lenient(Message),
  call: lenient(v.object({ id: v.string(), name: someText, input: anything, content: anything, isError: someFlag })),
});
type Payload = v.InferOutput<typeof Payload>;

export function readHook(verb: HookVerb, raw: unknown): HookReading {
  const hook = parsePayload(Payload, raw);
  const { sessionId, sessionFile, cwd, model, time: at } = hook;
  const drafts = draftsOf(verb, hook).map((draft) => ({ at, cwd, model, ...draft }));
  return { sessionId, cwd, transcripts: [sessionFile], drafts };
}

function draftsOf(verb: HookVerb, { message, call, reason }: Payload): Draft[] {
  if (call?.name === SCRIPT) return [];
  if (call) {
    const tool = { id: call.id, name: call.name, input: call.input, ...resultOf(call.content, call.isError) };
    return [hookedCall(tool, pathsOf(tool))];
  }
  if (message?.role === 'user') return [{ kind: 'prompt', provisional: true, text: promptOf(message) }];
  if (message) return replyDrafts(message);
  return [{ kind: verb, reason, provisional: verb === 'compaction' || reason === 'interrupted' || undefined }];
}

/** The extension sends the model's messages only for a session that has no transcript. */
function replyDrafts(message: Message): Draft[] {
  const place = String(message.timestamp);
  const said = blocksOf(message).flatMap((block, index) => saidIn(block, `${place}.${index}`, message));
  return [...said, ...usageDrafts(message.usage, place)];
}
