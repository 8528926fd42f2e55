import type { Span } from '../spans.ts';
import type { Clues } from '../sweep.ts';
import { findSupportedRandom } from './entropy.ts';
import { findKeyBody } from './private-keys.ts';
import { findTokens } from './tokens.ts';

/** Finds the secrets among runs of random characters. `holdsSecret` judges what a run decodes to. */
export function findInRuns(
  text: string,
  runs: Clues['runs'],
  found: Span[],
  holdsSecret: (text: string) => boolean,
): void {
  let done = 0;
  for (const [start, end] of runs) {
    if (end <= done || isIntegrityHash(text, start, end)) continue;
    const run = text.slice(start, end);
    const before = found.length;
    findTokens(text, start, end, found);
    if (run.length >= 40) findKeyBody(text, start, run, found);
    if (found.length === before && run.length >= 24) findEncoded(run, start, found, holdsSecret);
    findSupportedRandom(text, start, end, found);
    if (found.length > before) done = found.at(-1)?.end ?? 0;
  }
}

/** A package's checksum, as in a lockfile. */
function isIntegrityHash(text: string, start: number, end: number): boolean {
  return (
    (end - start === 95 && text.startsWith('sha512-', start)) || (end - start === 47 && text.startsWith('h1:', start))
  );
}

/** Looks inside base64, because a kubeconfig or a CI variable often holds a whole key file in it. */
function findEncoded(run: string, start: number, found: Span[], holdsSecret: (text: string) => boolean): void {
  const offset = /^[\w.-]{1,60}[=:](?=\w)/.exec(run)?.[0].length ?? 0;
  if (!/^[\t\n\r -~]{15}/.test(Buffer.from(run.slice(offset, offset + 20), 'base64').toString('latin1'))) return;
  const encoded = /^[\w+/-]+={0,2}/.exec(run.slice(offset))?.[0] ?? '';
  if (!holdsSecret(Buffer.from(encoded, 'base64').toString('latin1'))) return;
  found.push({ start: start + offset, end: start + offset + encoded.length, rule: 'encoded-secret' });
}
