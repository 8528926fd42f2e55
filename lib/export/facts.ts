import { timeSpan } from '../support/clock.ts';
import { oneLine } from '../support/printable.ts';
import { plural } from '../support/wording.ts';
import type { Story } from './story.ts';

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
  const facts = {
    Agent: [summary.agent, summary.model].filter(Boolean).join(', '),
    Author: summary.author && authorName(summary.author),
    Branch: summary.branches.join(', '),
    Time: timeSpan(summary.started_at, summary.last_event_at),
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
