import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { stemOf } from '../../store/layout.ts';
import { groupBy } from '../../support/collections.ts';
import { readText, writePrivate } from '../../support/files.ts';
import { tryParseJson } from '../../support/json.ts';
import type { Line } from './line.ts';

/*
 * A session goes on after a scrub, perhaps in a clone that lacks the rule, and the agent may repeat what was taken out.
 * So each clone keeps, for itself, enough to recognise those values and not enough to read them.
 */

const Prints = v.array(v.tuple([v.number(), v.number(), v.string()]));
type Print = [length: number, sum: number, digest: string];

/** A shorter value is too common to be removed wherever it stands, and a longer one is a whole file. */
const [SHORTEST, LONGEST] = [6, 4096];
const MAX_PRINTS = 200;
/** The rolling sum only picks the places worth hashing, so it is kept too short to give a value away. */
const SUM_MASK = 0xffff;
const BASE = 31;

const pathOf = ({ libraDir }: Repository, session: SessionKey): string => join(libraDir, 'scrubbed', stemOf(session));
const digestOf = (session: SessionKey, text: string): string => hash('sha256', stemOf(session) + text, 'base64');

/** Those of the removed pieces that can be told wherever they stand. */
export function distinctive(removed: Iterable<string>): string[] {
  return Array.from(removed, (value) => value.trim()).filter(({ length }) => length >= SHORTEST && length <= LONGEST);
}

export function rememberRemoved(repository: Repository, session: SessionKey, values: readonly string[]): void {
  if (values.length === 0) return;
  const added = values.map((value): Print => {
    const escaped = JSON.stringify(value).slice(1, -1);
    let sum = 0;
    for (let i = 0; i < escaped.length; i++) sum = (sum * BASE + escaped.charCodeAt(i)) & SUM_MASK;
    return [escaped.length, sum, digestOf(session, escaped)];
  });
  const prints = new Map([...readPrints(repository, session), ...added].map((print) => [print[2], print]));
  writePrivate(pathOf(repository, session), JSON.stringify([...prints.values()].slice(-MAX_PRINTS)));
}

/** The values that an earlier scrub took out of this session and that stand in these lines again. */
export function findRemoved(repository: Repository, session: SessionKey, lines: readonly Line[]): string[] {
  const found = new Set<string>();
  for (const [length, prints] of groupBy(readPrints(repository, session), ([size]) => size)) {
    const sums = new Set(prints.map(([, sum]) => sum));
    const digests = new Set(prints.map(([, , digest]) => digest));
    for (const { text } of lines) {
      for (const window of windowsWith(sums, length, text))
        if (digests.has(digestOf(session, window))) found.add(window);
    }
  }
  return Array.from(found, (escaped) => JSON.parse(`"${escaped}"`) as string);
}

export function dropFingerprints(repository: Repository, session: SessionKey): void {
  rmSync(pathOf(repository, session), { force: true });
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

function readPrints(repository: Repository, session: SessionKey): Print[] {
  const prints = tryParseJson(readText(pathOf(repository, session)));
  return v.is(Prints, prints) ? prints : [];
}
