import * as v from 'valibot';
import { builtin } from './builtins.ts';
import { groupBy } from './collections.ts';

/** Enough to recognise a value wherever it stands in JSON text, and not enough to read it. */
export type Fingerprint = readonly [length: number, sum: number, digest: string];
export const Fingerprint: v.GenericSchema<Fingerprint> = v.tuple([v.number(), v.number(), v.string()]);

/** The rolling sum only picks the places worth hashing, so it is kept too short to give a value away. */
const SUM_MASK = 0xffff;
const BASE = 31;

const digestOf = (salt: string, text: string): string => builtin('node:crypto').hash('sha256', salt + text, 'base64');

export function fingerprintOf(value: string, salt: string): Fingerprint {
  const escaped = JSON.stringify(value).slice(1, -1);
  let sum = 0;
  for (let i = 0; i < escaped.length; i++) sum = (sum * BASE + escaped.charCodeAt(i)) & SUM_MASK;
  return [escaped.length, sum, digestOf(salt, escaped)];
}

/** The latest `limit` of these, each once. */
export function latestPrints(prints: readonly Fingerprint[], limit: number): Fingerprint[] {
  return [...new Map(prints.map((print) => [print[2], print])).values()].slice(-limit);
}

/** The values behind these fingerprints that stand in any of the JSON texts. */
export function recognise(all: readonly Fingerprint[], salt: string, texts: readonly string[]): string[] {
  const found = new Set<string>();
  for (const [length, prints] of groupBy(all, ([size]) => size)) {
    const sums = new Set(prints.map(([, sum]) => sum));
    const digests = new Set(prints.map(([, , digest]) => digest));
    for (const text of texts) {
      for (const window of windowsWith(sums, length, text)) if (digests.has(digestOf(salt, window))) found.add(window);
    }
  }
  return Array.from(found, (escaped) => JSON.parse(`"${escaped}"`) as string);
}

function* windowsWith(sums: ReadonlySet<number>, length: number, text: string): Generator<string> {
  let [sum, weight] = [0, 1];
  for (let end = 0; end < text.length; end++) {
    if (end < length) weight = (weight * BASE) & SUM_MASK;
    const leaving = end < length ? 0 : Math.imul(weight, text.charCodeAt(end - length));
    sum = (sum * BASE + text.charCodeAt(end) - leaving) & SUM_MASK;
    if (end >= length - 1 && sums.has(sum)) yield text.slice(end + 1 - length, end + 1);
  }
}
