import { rmSync } from 'node:fs';
import * as v from 'valibot';
import type { Repository } from '../../../git/repository.ts';
import type { SessionKey } from '../../../model/event.ts';
import { stemOf } from '../../../store/layout.ts';
import { localPath } from '../../../store/local.ts';
import { readText, writePrivate } from '../../../support/files.ts';
import { fingerprintOf, latestPrints, recognise, type Fingerprint } from '../../../support/fingerprint.ts';
import { tryParseJson } from '../../../support/json.ts';
import type { Line } from './line.ts';

/*
 * A session goes on after a scrub, perhaps in a clone that lacks the rule, and the agent may repeat what was taken out.
 * So each clone keeps, for itself, enough to recognise those values and not enough to read them.
 */

const Prints = v.array(v.tuple([v.number(), v.number(), v.string()]));

/** A shorter value is too common to be removed wherever it stands, and a longer one is a whole file. */
const [SHORTEST, LONGEST] = [6, 4096];
const MAX_PRINTS = 200;

const pathOf = (repository: Repository, session: SessionKey): string =>
  localPath(repository, 'scrubbed', stemOf(session));

/** Those of the removed pieces that can be told wherever they stand. */
export function distinctive(removed: Iterable<string>): string[] {
  return Array.from(removed, (value) => value.trim()).filter(({ length }) => length >= SHORTEST && length <= LONGEST);
}

export function rememberRemoved(repository: Repository, session: SessionKey, values: readonly string[]): void {
  if (values.length === 0) return;
  const added = values.map((value) => fingerprintOf(value, stemOf(session)));
  const prints = latestPrints([...readPrints(repository, session), ...added], MAX_PRINTS);
  writePrivate(pathOf(repository, session), JSON.stringify(prints));
}

/** The values that an earlier scrub took out of this session and that stand in these lines again. */
export function findRemoved(repository: Repository, session: SessionKey, lines: readonly Line[]): string[] {
  const texts = lines.map(({ text }) => text);
  return recognise(readPrints(repository, session), stemOf(session), texts);
}

export function dropFingerprints(repository: Repository, session: SessionKey): void {
  rmSync(pathOf(repository, session), { force: true });
}

function readPrints(repository: Repository, session: SessionKey): Fingerprint[] {
  const prints = tryParseJson(readText(pathOf(repository, session)));
  return v.is(Prints, prints) ? prints : [];
}
