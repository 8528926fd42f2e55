import type { Session } from '../../model/session.ts';
import type { Summary } from '../../model/summary.ts';
import type { SessionEvent } from '../../model/timeline.ts';
import { countRedactions } from '../../sessions/redactions.ts';
import { aboutOf } from '../../usage/account.ts';
import { entriesOf } from '../../usage/entries.ts';
import { sharesOf, totalsOf, type Totals } from '../../usage/totals.ts';
import { workOf } from '../../usage/work.ts';
import { stepOf, subagentStep, type Step } from './steps.ts';

export interface Turn {
  /** Turn 0 holds whatever came before the first prompt. */
  readonly number: number;
  readonly prompt?: SessionEvent;
  readonly steps: Step[];
}

/** A session arranged for reading. */
export interface Story {
  readonly summary: Summary;
  /** Of all that the session holds, including what it copied from an original. */
  readonly totals: Totals;
  readonly redactions: number;
  readonly turns: readonly Turn[];
}

interface Home {
  readonly steps: Step[];
  readonly depth: number;
}

/** Subagents below this depth are shown beside their parents. */
const MAX_DEPTH = 8;

export function storyOf(session: Session): Story {
  const totals = totalsOf(sharesOf([{ about: aboutOf(session), work: workOf(entriesOf(session)) }]));
  const redactions = Object.values(countRedactions(session.events)).reduce((sum, count) => sum + count, 0);
  return { summary: session.summary, totals, redactions, turns: turnsOf(session.events) };
}

/** A subagent's steps go inside the latest call that started or resumed it. */
function turnsOf(events: readonly SessionEvent[]): Turn[] {
  let turn: Turn = { number: 0, steps: [] };
  const turns = [turn];
  const homes = new Map<string, Home>();
  const homeOf = ({ subagent }: SessionEvent): Home => {
    if (subagent === undefined) return { steps: turn.steps, depth: 0 };
    const known = homes.get(subagent);
    if (known) return known;
    const holder = subagentStep(subagent);
    const home = { steps: holder.steps, depth: 1 };
    turn.steps.push(holder);
    homes.set(subagent, home);
    return home;
  };
  for (const event of events) {
    if (event.kind === 'prompt') turns.push((turn = { number: event.turn, prompt: event, steps: [] }));
    const step = stepOf(event);
    if (!step) continue;
    const { steps, depth } = homeOf(event);
    steps.push(step);
    const started = event.tool?.subagent;
    if (started !== undefined && step.type === 'tool') {
      homes.set(started, depth < MAX_DEPTH ? { steps: step.steps, depth: depth + 1 } : { steps, depth });
    }
  }
  return turns.filter(({ prompt, steps }) => prompt ?? steps.length > 0);
}
