import type { AgentTraceEvent } from '../../model/event.ts';
import { withdrawnIn } from '../../model/withdrawal.ts';
import { compareText } from '../../support/collections.ts';
import { omit } from '../../support/fields.ts';
import type { Landmark, Survey } from './survey.ts';

type Position = Pick<Landmark, 'at' | 'seq' | 'subagent'>;

const WITHDRAWAL_POINTS = ['from_prompt', 'after_prompt', 'turns', 'from_ordinal'];

/** The turns of a session, and which of them changed the work trees that were surveyed. A turn goes by its prompt's id. */
export class SurveyedTurns {
  readonly #landmarks: readonly Landmark[];
  readonly #prompts: readonly Landmark[];
  readonly #changing: ReadonlySet<string>;
  readonly #isWhole: boolean;

  constructor({ landmarks, changes }: Survey) {
    this.#landmarks = landmarks.toSorted(comparePositions);
    this.#prompts = this.#landmarks.filter(({ kind }) => kind === 'prompt');
    this.#changing = new Set(changes.map((change) => this.turnOf(change)));
    this.#isWhole = changes.length > 0 && this.#prompts.every(({ id }) => this.isChanging(id));
  }

  /** Empty for what came before the first prompt. */
  turnOf(event: Position): string {
    let [low, high] = [0, this.#prompts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (comparePositions(this.#prompts[middle] ?? event, event) <= 0) low = middle + 1;
      else high = middle;
    }
    return this.#prompts[low - 1]?.id ?? '';
  }

  isChanging(turn: string): boolean {
    return this.#changing.has(turn);
  }

  /** The record as it is stored among the changing turns alone; undefined if it is left out. */
  select<Record extends AgentTraceEvent>(record: Record): Record | undefined {
    if (record.kind === 'withdrawal') return this.#amongChanging(record);
    const isKept = speaksOfWhole(record) ? this.#isWhole : this.isChanging(this.turnOf(record));
    return isKept ? record : undefined;
  }

  /** A withdrawal may count or name turns that are left out, so it is made to name the last stored one that stands. */
  #amongChanging<Record extends AgentTraceEvent>(withdrawal: Record): Record | undefined {
    const sofar = this.#landmarks.slice(0, this.#landmarks.findIndex(({ id }) => id === withdrawal.id) + 1);
    const withdrawn = withdrawnIn(sofar);
    const stored = sofar.filter(({ id }) => this.isChanging(id));
    const [first, last] = [stored[0], stored.findLast((prompt) => !withdrawn.has(prompt))];
    const point = last ? { after_prompt: last.id } : { from_prompt: first?.id };
    return first && { ...omit(withdrawal, WITHDRAWAL_POINTS), ...point };
  }
}

/** A name or a running total would tell of the turns that are left out. */
function speaksOfWhole({ kind, calls }: AgentTraceEvent): boolean {
  return kind === 'title' || kind === 'cost' || calls !== undefined;
}

/** A subagent may have a transcript of its own, so only its times tell which turn it worked for. */
function comparePositions(a: Position, b: Position): number {
  const isOneThread = a.subagent === undefined && b.subagent === undefined;
  return isOneThread && a.seq !== undefined && b.seq !== undefined ? a.seq - b.seq : compareText(a.at, b.at);
}
