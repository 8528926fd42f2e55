import { usageError } from '../../../model/errors.ts';
import type { Turn } from '../../../model/turn.ts';

/** The turns that `--turn` names. A range may reach past the last one. */
export function chooseTurns(turns: readonly Turn[], range: string | undefined): readonly Turn[] {
  if (range === undefined) return turns;
  const last = turns.at(-1)?.number ?? 0;
  const [, from, to = from] = /^(\d+)(?:-(\d*))?$/.exec(range.replace('last', String(last))) ?? [];
  const chosen = turns.filter(({ number }) => number >= Number(from) && number <= Number(to || last));
  if (chosen.length > 0) return chosen;
  throw usageError(
    `the session has no turn "${range}"`,
    `Its last turn is ${last}. Give one turn, or a range such as 2-5.`,
  );
}
