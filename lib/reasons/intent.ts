import { saysSomething, withoutBoilerplate } from '../model/gist.ts';
import { isEdit, type Turn } from '../model/turn.ts';
import { explanationIn } from './outcome.ts';
import { paragraphsOf, quote } from './paragraphs.ts';
import { chosenIn, endsInOffer, proposalIn } from './proposal.ts';
import type { Quote } from './reason.ts';

/** A longer prompt gives a reason of its own, however it starts. */
const ANSWER_LENGTH = 90;
const ERRAND_LENGTH = 60;
const POINTING_LENGTH = 40;

/** A shorter statement of the agent's is no reason. */
const STATEMENT_LENGTH = 60;

const ASSENT =
  /^\W*(?:y(?:es|eah?|ep|up)|sure|ok(?:ay)?|sounds? good|agreed?|go (?:ahead|for it|with)|(?:let'?s|please) (?:do|go|try)|ja|oui|s[ií]|sim|да|はい|好的?|是的?|可以|네)(?!\p{L})/iu;

/** "Add that", "can you fix those?": the words only point at what the agent said. */
const POINTING =
  /\b(?:that|those|these|this|them|it|both|all|your \w+|as \w+ed)(?: (?:please|then|too|now|up|in|one))*\W*$/i;

/** The routine next step of the work under way. */
const ROUTINE =
  /^\W*(?:\w+\W+){0,3}(?:continue|carry on|keep going|resume|commit|push|try again|retry)\b|^\W*(?:继续|続けて)/i;

/** A request that leaves it to the agent to find out what is wrong. */
const ERRAND =
  /^\/\S+|\b(?:fail\w*|lint\w*|errors?|broken|feedback|(?:pr|review|unresolved|new|more|bot|copilot) (?:comments?|nit\w*))\b/i;

/**
 * What a turn set out to do, in the words of its prompt or, if that only answers the agent, of what it answers.
 * `carried` is the intent of the turn `before` it.
 */
export function intentOf(turn: Turn, before: Turn | undefined, carried: Quote | null): Quote | null {
  const prompt = withoutBoilerplate(turn.prompt?.text ?? '').trim();
  const own: Quote | null = prompt
    ? { text: quote(paragraphsOf(prompt)) || quote([prompt]), turn: turn.number, from: 'prompt' }
    : null;
  if (prompt.length > ANSWER_LENGTH) return own;
  const chosen = before && quoteOf(before, chosenIn(lastWordsOf(before), prompt));
  if (chosen) return chosen;
  const isAssent = ASSENT.test(prompt);
  const isRoutine =
    ROUTINE.test(prompt) &&
    (prompt.length <= POINTING_LENGTH || /^(?:commit|push) /i.test(prompt) || !saysSomething(prompt));
  if (
    !isAssent &&
    !isRoutine &&
    saysSomething(prompt) &&
    !(prompt.length <= POINTING_LENGTH && POINTING.test(prompt))
  ) {
    return (ERRAND.test(prompt) && prompt.length <= ERRAND_LENGTH && diagnosisOf(turn)) || own;
  }
  const accepted = before && !isRoutine ? proposalOf(before) : undefined;
  return accepted ?? carried ?? diagnosisOf(turn) ?? own;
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

function lastWordsOf({ replies }: Turn): string {
  return replies.at(-1)?.text ?? '';
}

function quoteOf({ number }: Turn, text: string): Quote | undefined {
  return text ? { text, turn: number, from: 'reply' } : undefined;
}
