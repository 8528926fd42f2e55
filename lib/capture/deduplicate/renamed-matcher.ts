import { foldEvent } from '../../model/fold.ts';
import { addTo } from '../../support/collections.ts';
import type { Outline } from './outline.ts';
import type { KnownEvent } from './provisional-matcher.ts';

const BY_TIME = /^[a-z]+:(?:.+:)?@/;
const BY_POSITION = /^(?:prompt|notice|reply|reasoning|stop|compaction|tool):(?:.+:)?\d+$/;
const NEAR_MS = 1000;

const keyOf = (subagent = '', time: number): string => `${subagent} ${Math.floor(time / NEAR_MS)}`;
const familyOf = (kind: string): string => (kind === 'notice' ? 'prompt' : kind);

/** The keys under which the event may be that an older reader stored for this record. */
export function formerKeys({ id, subagent, at }: Outline): string[] {
  return BY_TIME.test(id) ? [0, -NEAR_MS, NEAR_MS].map((shift) => keyOf(subagent, Date.parse(at) + shift)) : [];
}

/** The key of an event that is still named by its position. */
export function positionKeys({ id, parts }: KnownEvent): string[] {
  if (!isByPosition({ id, parts })) return [];
  const { subagent, at } = foldEvent(id, parts);
  return [keyOf(subagent, Date.parse(at))];
}

function isByPosition({ id, parts }: KnownEvent): boolean {
  return BY_POSITION.test(id) && !BY_TIME.test(id) && parts.every(({ reader }) => reader === undefined);
}

/**
 * Finds the event that an older reader named by its position, for a record that is named by its time. The position
 * cannot tell, because the agent may have rewritten the file since.
 */
export class RenamedMatcher {
  readonly #byKey = new Map<string, KnownEvent[]>();

  add(event: KnownEvent): void {
    for (const key of positionKeys(event)) addTo(this.#byKey, key, event);
  }

  /** An event with the same text comes first, and then one of the very same time. Each is found once. */
  take(outline: Outline): KnownEvent | undefined {
    if (this.#byKey.size === 0) return undefined;
    const lists = formerKeys(outline).map((key) => this.#byKey.get(key) ?? []);
    const text = outline.bodies?.text?.[0];
    const hasText = ({ bodies }: Outline): boolean => text !== undefined && bodies?.text?.[0] === text;
    const hasTime = ({ at }: Outline): boolean => at === outline.at;
    for (const fits of [(part: Outline) => hasText(part) && hasTime(part), hasText, hasTime]) {
      for (const list of lists) {
        const index = list.findIndex((event) => isByPosition(event) && canBe(outline, event, fits));
        if (index >= 0) return list.splice(index, 1)[0];
      }
    }
    return undefined;
  }
}

function canBe({ kind }: Outline, { parts }: KnownEvent, fits: (part: Outline) => boolean): boolean {
  return parts.some((part) => familyOf(part.kind) === familyOf(kind) && fits(part));
}
