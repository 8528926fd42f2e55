import * as v from 'valibot';
import type { AgentTraceEvent } from './event.ts';
import { gistOf, saysSomething, titleOf } from './gist.ts';
import { first, last, momentOf, seen } from './seen.ts';
import type { Summary } from './summary.ts';

/** What a session's events say that it is. They can be noted in any order. */
export const Heading = v.object({
  /** The latest name that a person gave it. */
  name: seen(v.string()),
  /** The latest name that the agent gave it. */
  agent_name: seen(v.string()),
  /** The first prompt that says something. */
  title: seen(v.string()),
  /** The first command with no arguments, such as `/review`, which tells the kind of work but not its subject. */
  command: seen(v.string()),
  /** The first task that a subagent was given. */
  task: seen(v.string()),
  /** The first prompt that says nothing. */
  filler: seen(v.string()),
  /** What the agent ran for its own sake. */
  chore: seen(v.string()),
  pull_requests: v.optional(v.array(v.string())),
});
export type Heading = v.InferOutput<typeof Heading>;

type HeadingFields = Pick<Summary, 'title' | 'housekeeping' | 'pull_requests'>;

/** A trace may come from anyone, and pages make links of these. */
const WEB_ADDRESS = /^https?:\/\/[!-~]{1,500}$/;

const BARE_COMMAND = /^\/[\w:-]+$/;

/** A text as far as a heading needs it; undefined if a heading takes nothing from this kind of event. */
export function headingText({ kind, reason, text = '' }: AgentTraceEvent): string | undefined {
  if (kind === 'prompt' || (kind === 'notice' && reason === 'task')) return gistOf(text);
  if (kind === 'title') return titleOf(text);
  if (kind === 'housekeeping') return titleOf(reason ?? '');
  return kind === 'pull-request' && WEB_ADDRESS.test(text) ? text : undefined;
}

export function noteInHeading(event: AgentTraceEvent, heading: Heading): void {
  const text = headingText(event);
  if (text === undefined) return;
  const note = (field: Exclude<keyof Heading, 'pull_requests'>, winner: typeof first): void => {
    heading[field] = winner(heading[field], [momentOf(event), text]);
  };
  if (event.kind === 'prompt' && BARE_COMMAND.test(text)) note('command', first);
  else if (event.kind === 'prompt') note(saysSomething(text) ? 'title' : 'filler', first);
  else if (event.kind === 'notice') note('task', first);
  else if (event.kind === 'housekeeping') note('chore', first);
  else if (event.kind === 'pull-request') heading.pull_requests = [...new Set(heading.pull_requests).add(text)].sort();
  else if (text !== '') note(event.reason === 'person' ? 'name' : 'agent_name', last);
}

export function headingFields(heading: Heading): HeadingFields {
  const { name, agent_name, task, filler, chore, pull_requests } = heading;
  const asked = subjectOf(heading) ?? (filler ?? task)?.[1];
  const isHousekeeping = chore !== undefined && asked === undefined;
  return {
    title: (name ?? agent_name)?.[1] ?? asked ?? chore?.[1] ?? '',
    ...(isHousekeeping && { housekeeping: true }),
    ...(pull_requests && { pull_requests }),
  };
}

function subjectOf({ command, title }: Heading): string | undefined {
  if (command && title && command[0] < title[0]) return titleOf(`${command[1]}: ${title[1]}`);
  return (title ?? command)?.[1];
}

export function headingOf(events: readonly AgentTraceEvent[]): HeadingFields {
  const heading: Heading = {};
  for (const event of events) noteInHeading(event, heading);
  return headingFields(heading);
}
