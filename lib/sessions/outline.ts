import type { Session } from '../model/session.ts';
import type { Turn } from '../model/turn.ts';
import type { Reason } from '../reasons/reason.ts';
import { reasonsOf } from '../reasons/reasons.ts';
import { changedFiles, type Overview } from './overview.ts';

export interface OutlinedTurn extends Reason {
  readonly files: readonly string[];
  readonly tool_calls: number;
  readonly withdrawn: boolean;
}

export interface Outline extends Overview {
  readonly turns: readonly OutlinedTurn[];
}

/** Why each of the `chosen` turns was taken, and what came of it. */
export function outlineOf(session: Session, chosen: readonly Turn[], overview: Overview): Outline {
  const reasons = new Map(reasonsOf(session.turns).map((reason) => [reason.turn, reason]));
  const turns = chosen.flatMap((turn) => {
    const { number, prompt, calls, withdrawn } = turn;
    const reason = prompt || calls.length > 0 ? reasons.get(number) : undefined;
    return reason ? { ...reason, files: changedFiles([turn]), tool_calls: calls.length, withdrawn } : [];
  });
  return { ...overview, turns };
}
