import { REPEATED_HOOK_MS } from '../../model/limits.ts';
import { addTo } from '../../support/collections.ts';
import { BODY_NAMES, type Outline } from './outline.ts';
import { roleOf, type KnownEvent } from './provisional-matcher.ts';

/** With one of these between them, two records that are alike are two events. */
const BOUNDARIES = new Set(['prompt', 'notice', 'stop', 'session-start', 'session-end']);

interface Delivery {
  readonly part: Outline;
  readonly event: KnownEvent;
}

/** Tells the second delivery of a hook whose payload has no id, and whose records therefore got random ones. */
export class RepeatedHooks {
  /** By the window of time that they fall in. */
  readonly #deliveries = new Map<number, Delivery[]>();
  #latest = -Infinity;

  add(part: Outline, event: KnownEvent): void {
    // A checkpoint has libra's own time, which is ahead of the agent's while a plugin works through its queue.
    if (part.source !== 'hook' || part.kind === 'checkpoint') return;
    addTo(this.#deliveries, windowOf(part), { part, event });
    this.#latest = Math.max(this.#latest, windowOf(part));
  }

  isRepeat(outline: Outline): boolean {
    if (outline.source !== 'hook' || !outline.id.startsWith('hook:') || outline.kind === 'checkpoint') return false;
    const near = [-1, 0, 1].flatMap((step) => this.#deliveries.get(windowOf(outline) + step) ?? []);
    return near.some((one) => isAlike(outline, one) && !near.some(({ part }) => separates(part, outline, one.part)));
  }

  /** Whether a repeat of this event's hook may still come. */
  isRecent({ parts }: KnownEvent): boolean {
    return parts.some((part) => part.source === 'hook' && windowOf(part) >= this.#latest - 1);
  }
}

function windowOf({ at }: Outline): number {
  return Math.floor(Date.parse(at) / REPEATED_HOOK_MS);
}

function isAlike(outline: Outline, { part, event }: Delivery): boolean {
  const isSameBody = (name: (typeof BODY_NAMES)[number]): boolean => {
    const digest = outline.bodies?.[name]?.[0];
    // A record is stored without the bodies that its event had already.
    const holders = part.bodies?.[name] ? [part] : event.parts;
    return digest === undefined || holders.some(({ bodies }) => bodies?.[name]?.[0] === digest);
  };
  return (
    (['kind', 'subagent', 'turn_id', 'reason', 'model'] as const).every((name) => outline[name] === part[name]) &&
    outline.tool?.name === part.tool?.name &&
    roleOf(outline) === roleOf(part) &&
    Math.abs(Date.parse(outline.at) - Date.parse(part.at)) <= REPEATED_HOOK_MS &&
    BODY_NAMES.every(isSameBody)
  );
}

function separates({ kind, at }: Outline, a: Outline, b: Outline): boolean {
  const isBetween = (a.at < at && at < b.at) || (b.at < at && at < a.at);
  return isBetween && BOUNDARIES.has(kind) && kind !== a.kind && !(kind === 'stop' && a.kind === 'reply');
}
