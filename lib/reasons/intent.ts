import { withoutBoilerplate } from '../model/gist.ts';
import { isEdit, type Turn } from '../model/turn.ts';
import { chosenIn } from './choice.ts';
import { explanationIn } from './outcome.ts';
import { paragraphsOf, quote } from './paragraphs.ts';
import { ANSWER_LENGTH, kindOf } from './prompt-kind.ts';
import { endsInOffer, proposalIn } from './proposal.ts';
import type { Quote } from './reason.ts';

/** A shorter statement of the agent's is no reason. */
const STATEMENT_LENGTH = 60;

/**
 * What a turn set out to do, in the words of its prompt or, if that only answers the agent, of what it answers.
 * `carried` is the intent of the turn `before` it.
 */
export function intentOf(turn: Turn, before: Turn | undefined, carried: Quote | null): Quote | null {
  const prompt = withoutBoilerplate(turn.prompt?.text ?? '').trim();
  const own: Quote | null = prompt
    ? { text: quote(paragraphsOf(prompt)) || quote([prompt]), turn: turn.number, from: 'prompt' }
    : null;
  const chosen = before && prompt.length <= ANSWER_LENGTH && quoteOf(before, chosenIn(lastWordsOf(before), prompt));
  if (chosen) return chosen;
  const kind = kindOf(prompt);
  if (kind === 'request') return own;
  if (kind === 'errand') return diagnosisOf(turn) ?? own;
  const accepted = before && kind !== 'routine' ? proposalOf(before) : undefined;
  return accepted ?? (kind === 'qualified' ? own : (carried ?? diagnosisOf(turn) ?? own));
}

/** A turn that edited files and offers nothing more has reported its work, and proposed none. */
function proposalOf(turn: Turn): Quote | undefined {
  const reply = lastWordsOf(turn);
  if (endsInOffer(reply)) return quoteOf(turn, proposalIn(reply));
  return reply.length < STATEMENT_LENGTH || turn.calls.some(isEdit) ? undefined : quoteOf(turn, explanationIn(reply));
}

/** What the agent said that it had found, before its first edit. */
function diagnosisOf(turn: Turn): Quote | undefined {
  const firstEdit = turn.steps.findIndex(isEdit);
  const early = new Set(turn.steps.slice(0, Math.max(0, firstEdit)).map(({ event }) => event));
  const statements = turn.replies.filter((reply) => early.has(reply)).map(({ text = '' }) => explanationIn(text));
  return quoteOf(turn, statements.findLast(({ length }) => length >= STATEMENT_LENGTH) ?? '');
}

/** An agent may make an offer, call one more tool, and add only a remark. */
function lastWordsOf({ replies }: Turn): string {
  const [last = '', previous = ''] = [replies.at(-1)?.text, replies.at(-2)?.text];
  return last.length < STATEMENT_LENGTH && !endsInOffer(last) && endsInOffer(previous) ? previous : last;
}

function quoteOf({ number }: Turn, text: string): Quote | undefined {
  return text ? { text, turn: number, from: 'reply' } : undefined;
}
