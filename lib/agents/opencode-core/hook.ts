import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import { isObject } from '../../support/json.ts';
import type { Draft, ReadHook } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { lenient, parsePayload, requiredText, someNumber, someText } from '../payload.ts';
import { databasesOf } from './home.ts';
import { answerDrafts, modelOf, numberOf, promptDrafts, Fields } from './messages.ts';

/** What libra's plugin sends: the agent's own message and parts, under the session that a person started. */
const readPayload = (raw: unknown) =>
  parsePayload(
    v.object({
      sessionID: requiredText,
      subagent: someText,
      directory: someText,
      time: someNumber,
      title: someText,
      /** The first message of those that an undo took back. */
      undone: someText,
      message: lenient(Fields),
      parts: lenient(v.array(Fields)),
    }),
    raw,
  );

type Payload = ReturnType<typeof readPayload>;

/** A part that is written whole, such as a `!command`'s, may get its id just after it ends. */
const CLOCK_SLACK_MS = 50n;

/** `partsIn` is for a program whose messages hold their own parts. */
export function hookReader(program: string, partsIn?: (message: Fields) => Fields[]): ReadHook {
  return (verb, raw, env) => {
    const payload = readPayload(raw);
    const { sessionID, subagent, directory: cwd, time: at, message } = payload;
    const parts = payload.parts ?? (message && partsIn?.(message)) ?? [];
    const shared = { subagent, model: modelOf(message), cwd };
    return {
      sessionId: sessionID,
      cwd,
      transcripts: databasesOf(program, env),
      drafts: draftsOf(verb, payload, parts).map((draft) => ({ ...shared, ...draft, at: draft.at ?? at })),
    };
  };
}

function draftsOf(verb: HookVerb, { subagent, title, undone, message }: Payload, parts: readonly Fields[]): Draft[] {
  if (title !== undefined) return [{ kind: 'title', text: title, reason: 'agent', provisional: true }];
  if (undone !== undefined)
    return [{ id: `withdrawal:${undone}`, kind: 'withdrawal', from_prompt: `prompt:${undone}` }];
  if (verb === 'prompt') return promptDrafts(message, parts, subagent !== undefined);
  if (verb !== 'tool-use') return [{ kind: verb, provisional: verb === 'compaction' || undefined }];
  if (isCopy(message, numberOf(message?.time, 'completed'))) return [];
  return answerDrafts(
    message,
    parts.filter((part) => !isObject(part.state) || !isCopy(part, numberOf(part.state.time, 'end'))),
  );
}

/**
 * A fork announces its original's messages and parts again, under new ids. An id holds the time at which it was made,
 * in 36 bits, so a copy is one that had ended before it got its id.
 */
function isCopy(thing: Fields | undefined, endedAt: number | undefined): boolean {
  const madeAt = /^(?:msg|prt)_([\da-f]{9})[\da-f]{3}\w{14}$/.exec(fieldOf(thing, 'id') ?? '')?.[1];
  if (madeAt === undefined || endedAt === undefined || !Number.isSafeInteger(endedAt)) return false;
  return BigInt.asIntN(36, BigInt(`0x${madeAt}`) - BigInt(endedAt)) > CLOCK_SLACK_MS;
}
