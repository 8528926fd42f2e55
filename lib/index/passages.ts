import { passageOf, passagesOf, type Passage } from '../model/passage.ts';
import type { Step, Turn } from '../model/turn.ts';
import { isOwnQuery } from './own-queries.ts';

/** How much of each end of a text is ranked. Commands and output matter by how they start and end. */
const END_OF_WORDS = 20_000;
const END_OF_OTHER = 400;

/** What a ranked search looks through, each text once. Of a file that was read or edited, that is only its name. */
export function rankedPassagesOf({ steps }: Turn): Passage[] {
  const passages = steps.filter((step) => step.event.kind !== 'reasoning' && !isOwnQuery(step)).flatMap(passagesOfStep);
  return [
    ...new Map(passages.map((passage) => [`${passage.kind} ${passage.field} ${passage.text}`, passage])).values(),
  ];
}

function passagesOfStep(step: Step): Passage[] {
  const { event } = step;
  if (step.tool && (step.view.action === 'read' || step.view.action === 'edit')) {
    return [passageOf(event, 'input', endsOf(event.files?.join(' ') || step.view.subject, END_OF_OTHER))];
  }
  const end = step.tool || event.kind === 'notice' ? END_OF_OTHER : END_OF_WORDS;
  return passagesOf(event).map((passage) => Object.assign(passage, { text: endsOf(passage.text, end) }));
}

function endsOf(text: string, length: number): string {
  return text.length > 2 * length ? `${text.slice(0, length)} … ${text.slice(-length)}`.toWellFormed() : text;
}
