import type { Commands } from './command.ts';
import type { HookFormat } from './target.ts';

/** One hook, in the tool's own event and tool names. */
export interface Hook extends Commands {
  /** Its key in a named map. */
  readonly name: string;
  readonly event: string;
  readonly matcher?: string;
  readonly seconds?: number;
  readonly async?: boolean;
}

export function isGrouped({ form, toolEvents }: HookFormat, event: string): boolean {
  return form === 'envelope' || (form === 'named-map' && toolEvents.includes(event));
}

/** The top-level key that holds the events of hooks called `name`. */
export function sectionOf({ form }: HookFormat, name: string): string {
  return form === 'named-map' ? name : 'hooks';
}

export function renderHandler(format: HookFormat, hook: Hook): object {
  const matcher = isGrouped(format, hook.event) ? undefined : matcherOf(format, hook);
  const commands = { command: hook.command, ...(hook.windows && { [hook.windows.field]: hook.windows.command }) };
  return { type: 'command', matcher, ...commands, timeout: timeoutOf(format, hook), async: hook.async };
}

/** What goes into the event's list: a group of one handler, or the handler. */
export function renderItem(format: HookFormat, hook: Hook): object {
  const handler = renderHandler(format, hook);
  return isGrouped(format, hook.event) ? { matcher: matcherOf(format, hook), hooks: [handler] } : handler;
}

/** The text of a file that holds these hooks and nothing else. */
export function renderHookFile(format: HookFormat, hooks: readonly Hook[]): string {
  const sections = new Map<string, Record<string, object[]>>(format.form === 'named-map' ? [] : [['hooks', {}]]);
  for (const hook of hooks) {
    const key = sectionOf(format, hook.name);
    const events = sections.get(key) ?? {};
    (events[hook.event] ??= []).push(renderItem(format, hook));
    sections.set(key, events);
  }
  return `${JSON.stringify({ ...format.preamble, ...Object.fromEntries(sections) }, undefined, 2)}\n`;
}

function matcherOf({ toolEvents, matchAll }: HookFormat, { event, matcher }: Hook): string | undefined {
  return toolEvents.includes(event) ? (matcher ?? matchAll) : undefined;
}

/** Rounds up, because a fraction or a zero makes some tools drop the whole file. */
function timeoutOf({ time }: HookFormat, { seconds }: Hook): number | undefined {
  if (seconds === undefined || time === undefined) return undefined;
  const amount = time.unit === 'milliseconds' ? Number((seconds * 1000).toPrecision(12)) : seconds;
  return time.fractions ? amount : Math.ceil(amount);
}
