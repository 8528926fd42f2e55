import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { TranscriptFormat } from '../../agents/transcript.ts';
import { bytesBetween, readLines } from '../transcript/lines.ts';
import { identifyTranscript, withTranscript } from '../transcript/sample.ts';
import { LibraError } from '../../model/errors.ts';

const TRANSCRIPT_NAME = /\.jsonl(?:\.zst|\.gz)?$/i;
const NEVER_SEARCHED = new Set(['.git', 'node_modules']);

/** The file at `path`, or the files in that folder that are named like a transcript or turn out to be one. */
export function candidatesAt(path: string, formats: readonly TranscriptFormat[]): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) {
    throw new LibraError('not-found', `${path} does not exist`, {
      hint: 'Give --path a transcript, or a folder that holds some.',
    });
  }
  if (!stats.isDirectory()) return [path];
  return filesUnder(path).filter((file) => TRANSCRIPT_NAME.test(file) || isRenamedTranscript(file, formats));
}

/** What is wrong with a file that no format knows; undefined for a transcript in which nothing was said. */
export function whyNotTranscript(path: string, formats: readonly TranscriptFormat[]): string | undefined {
  if (/\.(?:zst|gz)$/i.test(path)) return 'it is compressed; unpack it and give the result to --path';
  const holdsMore = withTranscript(path, (fd) => {
    for (const { record } of readLines(fd, 0)) {
      if (!formats.some((format) => format.isBookkeeping?.(record))) return true;
    }
    return false;
  });
  if (holdsMore === undefined) return 'it is not a regular file';
  return holdsMore || isOneTornLine(path) ? 'it is not a transcript of an agent that libra reads' : undefined;
}

function isOneTornLine(path: string): boolean {
  return withTranscript(path, (fd) => startOf(fd) !== '' && readLines(fd, 0).next().done) ?? false;
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    return NEVER_SEARCHED.has(entry.name) ? [] : filesUnder(path);
  });
}

function isRenamedTranscript(path: string, formats: readonly TranscriptFormat[]): boolean {
  try {
    return withTranscript(path, startOf)?.startsWith('{"') === true && identifyTranscript(path, formats) !== undefined;
  } catch {
    // Nothing says that this file was meant.
    return false;
  }
}

function startOf(fd: number): string {
  return bytesBetween(fd, 0, 64).toString().trim();
}
