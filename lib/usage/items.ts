import { hash } from 'node:crypto';
import type { Session } from '../model/session.ts';
import type { SessionEvent } from '../model/timeline.ts';
import { isEdit, type Step } from '../model/turn.ts';
import type { Prices } from '../settings/settings.ts';
import { atOwnPrices } from './own-prices.ts';
import { pricerOf } from './reported.ts';
import { subtotalsOf, type UsageItem } from './subtotals.ts';
import { totalsOf, usageRowsOf, type Totals } from './totals.ts';

/** An item, with what the index also keeps of its event. */
export interface SourcedItem extends UsageItem {
  readonly event: string;
  /** Equal for an event and for a fork's copy of it. */
  readonly key: number;
  readonly tool?: string;
  readonly edited?: readonly string[];
}

const KINDS = new Map<string, UsageItem['kind']>([
  ['prompt', 'turn'],
  ['tool-use', 'tool'],
  ['usage', 'call'],
]);

/** An id with a long random part. Others, such as a position in the transcript, recur in unrelated sessions. */
const UNIQUE = /[a-z0-9]{12}/i;

/** A session's prompts, tool calls and model calls, in order. */
export function usageItemsOf({ summary, turns }: Pick<Session, 'summary' | 'turns'>): SourcedItem[] {
  const steps = turns.flatMap((turn) => turn.steps);
  const next = followingCalls(steps);
  const latestModel = new Map<string | undefined, string | undefined>();
  const costOf = pricerOf(steps.map(({ event }) => event));
  const identify = identifier(summary.id);
  let branch = steps.find(({ event }) => event.git?.branch)?.event.git?.branch ?? '';
  return steps.flatMap((step, index) => {
    const { event } = step;
    branch = event.git?.branch ?? branch;
    const kind = KINDS.get(event.kind);
    if (!kind) return [];
    // Hooks and transcripts spell a model differently, so everything takes the spelling of a model call.
    const model = next[index]?.model ?? latestModel.get(event.subagent) ?? event.model ?? summary.model ?? '';
    if (kind === 'call') latestModel.set(event.subagent, model);
    return {
      kind,
      event: event.id,
      key: keyOf(`${event.agent} ${identify(event, next[index])}`),
      time: Date.parse(event.at),
      model,
      branch,
      tokens: event.tokens,
      calls: event.calls,
      cost: kind === 'call' ? costOf(model, event) : null,
      tool: step.tool?.name,
      edited: isEdit(step) ? event.files : undefined,
    };
  });
}

/** What some turns of some sessions add up to. */
export function totalsOfTurns(
  sessions: readonly Pick<Session, 'summary' | 'turns'>[],
  prices: Prices | undefined,
): Totals {
  const usage = sessions.map((session) => ({
    session: session.summary,
    subtotals: atOwnPrices(subtotalsOf(usageItemsOf(session)), prices),
  }));
  return totalsOf(usageRowsOf(usage));
}

/** For each step, the first model call from there on by the same agent or subagent. */
function followingCalls(steps: readonly Step[]): (SessionEvent | undefined)[] {
  const upcoming = new Map<string | undefined, SessionEvent>();
  return steps
    .toReversed()
    .map(({ event }) => {
      if (event.kind === 'usage') upcoming.set(event.subagent, event);
      return upcoming.get(event.subagent);
    })
    .reverse();
}

/** Names events so that a fork's copy gets the same name. One with no unique id is the nth of its turn or model call. */
function identifier(session: string): (event: SessionEvent, nextCall: SessionEvent | undefined) => string {
  const seen = new Map<string, number>();
  return ({ id, kind, turn_id = '' }, nextCall) => {
    if (kind === 'usage' || UNIQUE.test(id)) return id;
    const anchor = `${kind} ${UNIQUE.test(turn_id) ? turn_id : (nextCall?.id ?? session)}`;
    const nth = seen.get(anchor) ?? 0;
    seen.set(anchor, nth + 1);
    return `${anchor} ${nth}`;
  };
}

/** 52 bits, which a number holds exactly: among two million items, the odds of any two colliding are 1 in 2,000. */
function keyOf(name: string): number {
  return Number.parseInt(hash('sha1', name).slice(0, 13), 16);
}
