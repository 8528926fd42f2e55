import { nameOf } from '../stats/calendar.ts';
import { oneLine } from '../support/printable.ts';
import { plural } from '../support/wording.ts';
import type { Story } from './story.ts';

/** `2027-01-31 17:05`, in local time. */
export function moment(at: string | number): string {
  const time = new Date(at);
  return `${nameOf('day', time.getTime())} ${time.toTimeString().slice(0, 5)}`;
}

export function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone || 'UTC';
}

export function titleOfStory({ summary, turns }: Story): string {
  const first = turns.find(({ prompt }) => prompt)?.prompt;
  return clipped(first?.text ?? '', 100) || `Session ${summary.id}`;
}

/** The name in `Name <email>`. */
export function authorName(author: string): string {
  return author.replace(/<[^<>]*>$/, '').trim() || author;
}

/** What the head of an export says about its session. */
export function factsOf({ summary, redactions }: Story): [name: string, value: string][] {
  const [start, end] = [moment(summary.started_at), moment(summary.last_event_at)];
  const facts = {
    Agent: [summary.agent, summary.model].filter(Boolean).join(', '),
    Author: summary.author && authorName(summary.author),
    Branch: summary.branches.join(', '),
    Time: `${start} to ${end.slice(0, 10) === start.slice(0, 10) ? end.slice(11) : end}`,
    Session: summary.id,
    Continues: summary.origin,
    Redacted: redactions > 0 && plural(redactions, 'secret'),
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

/** The start of captured text, on one line. */
export function clipped(text: string, length: number): string {
  const characters = Array.from(oneLine(text.trimStart().slice(0, 4 * length)));
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}
