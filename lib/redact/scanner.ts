import { decodeArguments, decodeEscapes, outsideEscapes } from './decoding.ts';
import { findCookies } from './layers/cookies.ts';
import { findLonePassword } from './layers/lone-passwords.ts';
import { findInManifests } from './layers/manifests.ts';
import { findNamedValues } from './layers/named-values.ts';
import { findByPosition } from './layers/positions.ts';
import { findPrivateKeys } from './layers/private-keys.ts';
import { findInRuns } from './layers/random-runs.ts';
import { findInRecords } from './layers/records.ts';
import { findInForeignSentences } from './layers/sentences.ts';
import { findInInserts } from './layers/tables.ts';
import { findInTerminalText } from './layers/terminals.ts';
import type { Layer, Span } from './spans.ts';
import { type Clues, sweep } from './sweep.ts';

/** How many layers of escapes or base64 are seen through. */
const MAX_DEPTH = 5;

/** Finds the secrets in `text`, by the built-in layers and by `extra`, also behind escapes and base64. */
export function findSecrets(text: string, extra: Layer, clues: Clues = sweep(text), depth = 0): Span[] {
  const { names, places, runs, topics } = clues;
  const found: Span[] = [];
  const deeper = (inner: string): Span[] =>
    depth < MAX_DEPTH ? findSecrets(inner, extra, sweep(inner), depth + 1) : [];
  if (topics.includes('private-key')) findPrivateKeys(text, found);
  if (runs.length > 0) findInRuns(text, runs, found, (inner) => deeper(inner).length > 0);
  if (places.length > 0) findByPosition(text, places, found);
  if (names.length > 0) findNamedValues(text, names, found);
  if (topics.includes('cookie')) findCookies(text, found);
  if (topics.includes('insert')) findInInserts(text, found);
  if (topics.includes('manifest')) findInManifests(text, found);
  if (topics.includes('record')) findInRecords(text, found);
  if (topics.includes('foreign')) findInForeignSentences(text, found);
  if (text.includes('$ ')) findInTerminalText(text, found);
  const commands = topics.includes('arguments') && decodeArguments(text);
  if (commands) for (const span of deeper(commands.text)) found.push(commands.locate(span));
  const decoded = decodeEscapes(text, topics.includes('encoding'));
  const spans = decoded ? found.map((span) => outsideEscapes(text, span)) : found;
  extra(text, spans);
  if (depth === 0) findLonePassword(text, spans);
  if (decoded) for (const span of deeper(decoded.text)) spans.push(decoded.locate(span));
  return spans;
}
