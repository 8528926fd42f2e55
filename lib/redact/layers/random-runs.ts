import { hasRandomPart } from '../randomness.ts';
import type { Span } from '../spans.ts';
import { findSupportedRandom } from './entropy.ts';
import { findKeyBody } from './private-keys.ts';
import { findTokens } from './tokens.ts';

const SHORTEST = 16;

const IN_RUN = new Uint8Array(128);
IN_RUN.fill(1, 45, 59).fill(1, 65, 91).fill(1, 97, 123);
for (const character of '_+=~$') IN_RUN[character.charCodeAt(0)] = 1;

function inRun(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code < 128 && IN_RUN[code] === 1;
}

/**
 * Looks at each long run of token characters that has a random part. It probes one character in sixteen, so prose
 * and code are mostly skipped. `holdsSecret` judges what a run decodes to.
 */
export function findRandomRuns(text: string, found: Span[], holdsSecret: (text: string) => boolean): void {
  let from = 0;
  while (from + SHORTEST <= text.length) {
    let start = from + SHORTEST;
    while (start > from && inRun(text, start - 1)) start--;
    if (start > from) {
      from = start;
      continue;
    }
    let end = from + SHORTEST;
    while (end < text.length && inRun(text, end)) end++;
    from = end + 1;
    const run = text.slice(start, end);
    if (!hasRandomPart(run) && !run.includes('AKIA')) continue;
    const before = found.length;
    findTokens(text, start, end, found);
    if (run.length >= 40) findKeyBody(text, start, run, found);
    if (found.length === before && run.length >= 24) findEncoded(run, start, found, holdsSecret);
    findSupportedRandom(text, start, end, found);
    if (found.length > before) from = Math.max(from, found.at(-1)?.end ?? 0);
  }
}

/** Base64 hides nothing: a kubeconfig or a CI variable often holds a whole key file in it. */
function findEncoded(run: string, start: number, found: Span[], holdsSecret: (text: string) => boolean): void {
  const offset = /^[\w.-]{1,60}[=:](?=\w)/.exec(run)?.[0].length ?? 0;
  if (!/^[\t\n\r -~]{15}/.test(Buffer.from(run.slice(offset, offset + 20), 'base64').toString('latin1'))) return;
  const encoded = /^[\w+/-]+={0,2}/.exec(run.slice(offset))?.[0] ?? '';
  if (!holdsSecret(Buffer.from(encoded, 'base64').toString('latin1'))) return;
  found.push({ start: start + offset, end: start + offset + encoded.length, rule: 'encoded-secret' });
}
