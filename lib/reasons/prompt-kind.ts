import { saysSomething } from '../model/gist.ts';

/**
 * - `assent` agrees with the agent, or only points at what it said: "yes", "add that"
 * - `qualified` agrees, and says more: "yes, but wait five seconds at most"
 * - `routine` asks for nothing new: "continue", "commit and push", "no thanks"
 * - `errand` leaves it to the agent to find out what is wrong: "the tests fail"
 * - `request` says itself what is wanted
 */
export type PromptKind = 'assent' | 'qualified' | 'routine' | 'errand' | 'request';

/** A longer prompt gives a reason of its own, however it starts. */
export const ANSWER_LENGTH = 90;
const ERRAND_LENGTH = 60;
const POINTING_LENGTH = 40;

/** Fewer characters after a yes are a courtesy. */
const COURTESY_LENGTH = 15;

const YES = [
  "y(?:es|eah?|ep|up)|sure|(?:that )?sounds? (?:good|great)|agreed?|approved?|go (?:ahead|for it|with)|(?:let'?s|please) (?:do|go|try)",
  'absolutely|definitely|exactly|of course|makes sense|works for me|why not$',
  "ja|mach das|gerne?|oui|d'accord|vas-y|sí|sì|si(?=\\W*$|,)|sim|vale|dale|claro|tak|evet|да|давай",
  'はい|お願いします|それで(?:お願いします)?|[好是对]的?|可以的?|行|没问题|同意|네|좋아요?',
].join('|');
const NO_WORD = String.raw`[^\p{L}\p{N}]*`;
const ASSENT = new RegExp(String.raw`^(?:${NO_WORD}(?:${YES})(?!\p{L}))+${NO_WORD}`, 'iu');

/** People also say this only to move on to their next request. */
const OKAY = /^\W*ok(?:ay)?\b\W*/i;
const REFUSAL = /^\W*(?:no+|nope|nah|not (?:now|yet))\b(?:\W+thanks?(?: you)?)?\W*$/i;
const POINTING =
  /\b(?:that|those|these|this|them|it|both|all(?: three| four)?|your \w+|as \w+ed)(?: (?:please|then|too|now|up|in|one))*\W*$|^(?:implement|apply|make|do) (?:the )?(?:\w+ )?(?:recommend|suggest|propos)\w+/i;

/** The verb of a routine step, and what may follow it. "Add a retry limit" and "push notifications" are requests. */
const STEP = /\b(?:continue|carry on|keep going|resume|commit|push|try again|retry)\b|^\W*(?:继续|続けて)/i;
const AFTER_STEP =
  /^\W*$|^\W+(?:and|then|this|that|it|them|these|both|all|everything|what|where|with|to|on|please|(?:the|your|our) (?:changes?|work|fix|branch))\b/i;
const NEW_WORK =
  /^\W*(?:(?:please|now|can you|could you|let'?s) )*(?:add|create|write|make|implement|remove|rename|show|return|throw|handle|log)\b/i;
const ERRAND =
  /^\/\S+|\b(?:fail\w*|lint\w*|errors?|broken|feedback|(?:pr|review|unresolved|new|more|bot|copilot) (?:comments?|nit\w*))\b/i;

export function kindOf(prompt: string): PromptKind {
  if (prompt.length > ANSWER_LENGTH) return 'request';
  if (isRoutine(prompt)) return 'routine';
  const afterOkay = prompt.replace(OKAY, '');
  const rest = afterOkay.replace(ASSENT, '');
  const isCourtesy = rest !== afterOkay && rest.length < COURTESY_LENGTH;
  if (isCourtesy || !saysSomething(rest) || (rest.length <= POINTING_LENGTH && POINTING.test(rest))) return 'assent';
  if (rest !== afterOkay) return 'qualified';
  return prompt.length <= ERRAND_LENGTH && ERRAND.test(prompt) && !NEW_WORK.test(prompt) ? 'errand' : 'request';
}

function isRoutine(prompt: string): boolean {
  if (REFUSAL.test(prompt)) return true;
  const step = STEP.exec(prompt);
  if (!step || saysSomething(prompt.slice(0, step.index))) return false;
  const rest = prompt.slice(step.index + step[0].length);
  return AFTER_STEP.test(rest) || !saysSomething(rest);
}
