import * as v from 'valibot';
import type { Repository } from '../../../git/repository.ts';
import type { SessionKey } from '../../../model/event.ts';
import { sessionOfStem, stemOf } from '../../../store/layout.ts';
import { localPath, readLocal, writeLocal } from '../../../git/local.ts';
import { fingerprintOf, latestPrints, recognise, type Fingerprint } from '../../../support/fingerprint.ts';
import { listFolder } from '../../../support/files.ts';
import { removeFile } from '../../../support/open-files.ts';
import type { SegmentLine } from '../../../store/segment-line.ts';

/*
 * A session goes on after a scrub, perhaps in a clone that lacks the rule, and the agent may repeat what was taken out.
 * So each clone keeps, for itself, enough to recognise those values and not enough to read them.
 */

const Fingerprints = v.array(v.tuple([v.pipe(v.number(), v.integer(), v.minValue(1)), v.number(), v.string()]));

/** A shorter value is too common to be removed wherever it stands, and a longer one is a whole file. */
const [SHORTEST, LONGEST] = [6, 4096];
const MAX_FINGERPRINTS = 200;

const pathOf = (repository: Repository, session: SessionKey): string =>
  localPath(repository, 'scrubbed', stemOf(session));

/** The removed pieces that are specific enough to be removed wherever else they appear. */
export function distinctiveValues(removed: Iterable<string>): string[] {
  return Array.from(removed, (value) => value.trim()).filter(({ length }) => length >= SHORTEST && length <= LONGEST);
}

export function rememberRemoved(repository: Repository, session: SessionKey, values: readonly string[]): void {
  if (values.length === 0) return;
  const added = values.map((value) => fingerprintOf(value, stemOf(session)));
  const prints = latestPrints([...readFingerprints(repository, session), ...added], MAX_FINGERPRINTS);
  writeLocal(pathOf(repository, session), prints);
}

/** The values that an earlier scrub took out of this session and that stand in these lines again. */
export function findRemoved(repository: Repository, session: SessionKey, lines: readonly SegmentLine[]): string[] {
  const texts = lines.map(({ text }) => text);
  return recognise(readFingerprints(repository, session), stemOf(session), texts);
}

export function listScrubbed(repository: Repository): SessionKey[] {
  return listFolder(localPath(repository, 'scrubbed')).flatMap((stem) => sessionOfStem(stem) ?? []);
}

export function dropFingerprints(repository: Repository, session: SessionKey): void {
  removeFile(pathOf(repository, session));
}

function readFingerprints(repository: Repository, session: SessionKey): Fingerprint[] {
  return readLocal(Fingerprints, pathOf(repository, session)) ?? [];
}
