import type { SessionEvent } from '../../model/timeline.ts';
import { tryParseJson } from '../../support/json.ts';
import type { Pattern } from './pattern.ts';

export type Field = 'text' | 'input' | 'output';

/** Where a passage of text stands in its session. */
export interface Place {
  readonly event_id: string;
  readonly kind: string;
  readonly field: Field;
  readonly turn: number;
  readonly at: string;
  readonly tool?: string;
  readonly subagent?: string;
}

/** A match, and at least a snippet's worth of the text on each side of it. */
export type Excerpt = readonly [before: string, match: string, after: string];

export interface Hit {
  readonly place: Place;
  /** Most hits are only counted, so the text is decoded on demand. */
  excerpt(): Excerpt;
}

interface Passage {
  readonly place: Place;
  readonly text: string;
}

/** More than a snippet shows, even at three bytes to a character. */
const CONTEXT = 400;
const BLOCK_LENGTH = 24 * 1024;

/** A session's text in blocks: each passage with a NUL after it, then a line for each one's place. */
export function blocksOf(events: readonly SessionEvent[]): Buffer[] {
  const blocks: Passage[][] = [];
  let room = 0;
  for (const passage of events.flatMap(passagesOf)) {
    if (room <= 0) {
      blocks.push([]);
      room = BLOCK_LENGTH;
    }
    blocks.at(-1)?.push(passage);
    room -= passage.text.length;
  }
  return blocks.map((passages) => {
    const texts = passages.map(({ text }) => `${text.replaceAll('\0', ' ')}\0`);
    return Buffer.from(texts.join('') + passages.map(({ place }) => JSON.stringify(place)).join('\n'));
  });
}

/** The first match in each passage that has one; undefined if the block is damaged. */
export function findHits(block: Buffer, { exact, sieve, isAsciiLiteral }: Pattern): Hit[] | undefined {
  const bytes = block.toString('latin1');
  const found: { index: number; excerpt: () => Excerpt }[] = [];
  let start = 0;
  let count = 0;
  for (let end; (end = bytes.indexOf('\0', start)) >= 0; start = end + 1, count++) {
    const raw = bytes.slice(start, end);
    const rough = sieve.exec(raw);
    if (!rough) continue;
    const match = isAsciiLiteral ? rough : exact.exec(block.toString('utf8', start, end));
    if (match) found.push({ index: count, excerpt: () => (isAsciiLiteral ? decoded(around(match)) : around(match)) });
  }
  if (found.length === 0) return count > 0 ? [] : undefined;
  const places = block.toString('utf8', start).split('\n');
  const hits = found.map(({ index, excerpt }) => ({ place: tryParseJson(places[index]) as Place, excerpt }));
  return places.length === count && hits.every(({ place }) => place) ? hits : undefined;
}

function around({ input, index, 0: match }: RegExpExecArray): Excerpt {
  const end = index + match.length;
  return [input.slice(Math.max(0, index - CONTEXT), index), match, input.slice(end, end + CONTEXT)];
}

function decoded([before, match, after]: Excerpt): Excerpt {
  const decode = (raw: string): string => (/[\x80-\xff]/.test(raw) ? Buffer.from(raw, 'latin1').toString() : raw);
  return [decode(before), match, decode(after)];
}

function passagesOf({ id, kind, turn, at, text, tool, subagent }: SessionEvent): Passage[] {
  // A checkpoint's diff repeats the turn's edits.
  if (kind === 'checkpoint') return [];
  const bodies = [
    ['text', text],
    ['input', valuesIn(tool?.input).join('\n')],
    ['output', tool?.output],
  ] as const;
  return bodies.flatMap(([field, body]) =>
    body ? { place: { event_id: id, kind, field, turn, at, tool: tool?.name, subagent }, text: body } : [],
  );
}

/** A tool's input as the text that was in it, with no JSON quoting to get in a search's way. */
function valuesIn(input: unknown): string[] {
  if (typeof input === 'string') return [input];
  return typeof input === 'object' && input !== null ? Object.values(input).flatMap(valuesIn) : [];
}
