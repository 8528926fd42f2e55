import { isEdit, type Turn } from '../model/turn.ts';
import { intentOf } from './intent.ts';
import { outcomeOf } from './outcome.ts';
import { isRequest, type Reason } from './reason.ts';

/** The reason of each turn. A turn that was taken back is no reason for a later one. */
export function reasonsOf(turns: readonly Turn[]): Reason[] {
  let before: { turn: Turn; reason: Reason } | undefined;
  return turns.map((turn) => {
    const { number, prompt, replies, withdrawn } = turn;
    const isLedUpTo =
      before &&
      !before.turn.calls.some(isEdit) &&
      (isRequest(before.reason) || before.reason.thread < before.turn.number);
    const reason: Reason = {
      turn: number,
      at: prompt?.at ?? null,
      prompt: prompt ? (prompt.text ?? '') : null,
      intent: intentOf(turn, before?.turn, before?.reason.intent ?? null),
      outcome: outcomeOf(turn),
      thread: before && isLedUpTo ? before.reason.thread : number,
    };
    const isInterruptedAssent = replies.length === 0 && reason.intent?.turn !== number;
    if (!withdrawn && !isInterruptedAssent) before = { turn, reason };
    return reason;
  });
}
