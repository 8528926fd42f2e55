import { overviewFacts } from '../../sessions/overview.ts';
import { timeSpan } from '../../text/dates.ts';
import { clipped } from '../../text/printable.ts';
import { authorName, plural } from '../../text/wording.ts';
import type { Section, Story } from './story.ts';

export function titleOfStory({ summary }: Pick<Story, 'summary'>): string {
  return clipped(summary.title, 100) || `Session ${summary.id}`;
}

export function titleOfSection({ number, prompt }: Section): string {
  if (!prompt) return 'Before the first prompt';
  return prompt.withdrawn ? `Turn ${number} (withdrawn)` : `Turn ${number}`;
}

/** What the head of an export says about its session. */
export function factsOf(story: Story): [name: string, value: string][] {
  const { summary, redactions } = story;
  const facts = {
    Agent: [summary.agent, summary.model].filter(Boolean).join(', '),
    Author: summary.author && authorName(summary.author),
    Branch: summary.branches.join(', '),
    Time: timeSpan(summary.started_at, summary.last_event_at),
    Session: summary.id,
    Continues: summary.origin,
    'Pull request': summary.pull_requests?.join(', '),
    ...overviewFacts(story),
    Redacted: redactions > 0 && plural(redactions, 'secret'),
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));
}
