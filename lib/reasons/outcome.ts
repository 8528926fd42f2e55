import { isEdit, type Step, type Turn } from '../model/turn.ts';
import { paragraphsOf, quote } from './paragraphs.ts';

/** A shorter reply reports a step, such as a commit, and explains nothing. */
const EXPLAINING_LENGTH = 100;

/** Openings that cheer, say that checks pass, or announce a summary. */
const FILLER = new RegExp(
  `^(?:${[
    String.raw`[\s✅✓🎉]+`,
    String.raw`(?:perfect|great|excellent|good|(?:all )?done|fixed|ok(?:ay)?|clean|all (?:set|good|green|clean))(?:[.!]+|,| [-—–])(?=\s|$)`,
    String.raw`(?:all|both|everything|the build|build|lint|(?:the )?tests?)\b[\w ,/()+-]{0,60}\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|completed?|done)\b[\w ,/()+-]{0,50}[.!]+(?=\s|$)`,
    String.raw`(?:here's|here is|here are|let me|summary)\b[^.:\n]{0,70}[:.](?=\s|$)`,
    String.raw`(?:#+ |\*\*)?(?:summary|changes)(?: of(?: the)? \w+| made)?[:*]*(?=\n|$)`,
  ].join('|')})+`,
  'iu',
);

/** A sentence that announces the next step. */
const NARRATION =
  /(?<=^|[.!] )(?:now,? )?(?:let me|let's|(?<=now )\w+|i'll|i need to)\b[^\n]*$|(?<=^|[.!] )\w+ing [^.\n]*:$/i;

/** The agent's closing explanation: its last real reply after the turn's last edit. */
export function outcomeOf({ steps, replies }: Turn): string | null {
  const lastEdit = steps.findLastIndex(isEdit);
  const closing = new Set(steps.slice(lastEdit + 1).map(({ event }) => event));
  const texts = replies.filter((reply) => closing.has(reply)).map(({ text = '' }) => explanationIn(text));
  const explanation = texts.findLast(({ length }) => length >= EXPLAINING_LENGTH) ?? texts.findLast(Boolean);
  const last = replies.at(-1);
  return (
    explanation ?? ((last && last === steps.findLast(isWork)?.event && quote(paragraphsOf(last.text ?? ''))) || null)
  );
}

/** A reply without its opening filler, and without what it says that it will do next. */
export function explanationIn(reply: string): string {
  const paragraphs = paragraphsOf(reply.replace(FILLER, ''));
  return quote(paragraphs.length === 1 ? paragraphs.map((only) => only.replace(NARRATION, '')) : paragraphs);
}

function isWork({ tool, event }: Step): boolean {
  return tool !== undefined || event.kind === 'reply';
}
