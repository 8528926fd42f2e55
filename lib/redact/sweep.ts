import { CREDENTIAL_FILE_PARTS } from './guards/paths.ts';
import { lazy } from './matching.ts';
import { RANDOM_PART, scoreAfter } from './randomness.ts';
import { OTHER_SCRIPT, WORDS_IN_LATIN } from './rules/languages.ts';
import { SECRET_NAME_PARTS } from './rules/names.ts';
import { type PositionRule, places } from './rules/places.ts';

/** What a keyword gives reason to look for in the whole text. */
export type Topic =
  | 'foreign'
  | 'record'
  | 'arguments'
  | 'private-key'
  | 'cookie'
  | 'insert'
  | 'manifest'
  | 'encoding'
  | 'credential-file'
  | 'marker';

/** Where in a text a secret could be. The layers look nowhere else, so most text is read only once. */
export interface Clues {
  /** Where a part of a secret's name stands. */
  readonly names: number[];
  readonly places: (readonly [index: number, place: PositionRule])[];
  /** Long runs of token characters that have a random part. */
  readonly runs: (readonly [start: number, end: number])[];
  readonly topics: Topic[];
}

/** A keyword that is no place's trigger is in lower case, and matches in any case. */
interface Keyword {
  readonly word: string;
  readonly meaning: 'name' | Topic | PositionRule;
  readonly next: Keyword | undefined;
}

const TOPICS: Readonly<Record<Topic, string>> = {
  'private-key': 'private key|secret key|openvpn|private-lines',
  marker: '[redacted:|[omitted: |[image: ',
  cookie: 'cookie|-b ',
  insert: 'insert |from stdin',
  foreign: WORDS_IN_LATIN,
  record: `value"|value'|value:|value=|value =|value  |value :|"text"`,
  arguments: `"--|'--|- --|"-p"|'-p'|"-a"|'-a'|"-u"|'-u'|"-w"|- -p|- -a`,
  manifest: 'kind: secret|"secret"',
  encoding: '%3a|%3d|%5d|%20|%22|&quot;|&amp;|&#3',
  'credential-file': CREDENTIAL_FILE_PARTS,
};

const SHORTEST_RUN = 16;
const IN_RUN = new Uint8Array(0x10000).fill(1, 45, 59).fill(1, 65, 91).fill(1, 97, 123);
for (const sign of '_+=~$') IN_RUN[sign.charCodeAt(0)] = 1;

/** Hashes the low five bits of each character, so case is ignored. Twelve bits keep the table quick to set up. */
function hashOf(first: number, second: number, third: number): number {
  return (((first & 31) << 8) ^ ((second & 31) << 4) ^ (third & 31)) & 0xfff;
}

/**
 * Keywords by the hash of their first three characters. `fourth` has a bit for each character that may come next,
 * which turns most near misses away at once, and `chains` has the keywords.
 */
const keywords = lazy(() => {
  const fourth = new Int32Array(0x1000);
  const chains: (Keyword | undefined)[] = [];
  chains.length = 0x1000;
  const add = (words: string, meaning: Keyword['meaning']): void => {
    for (const word of words.split('|')) {
      const hash = hashOf(word.charCodeAt(0), word.charCodeAt(1), word.charCodeAt(2));
      fourth[hash] = (fourth[hash] as number) | (word.length > 3 ? 1 << word.charCodeAt(3) : -1);
      chains[hash] = { word, meaning, next: chains[hash] };
    }
  };
  add(SECRET_NAME_PARTS, 'name');
  for (const place of places()) add(place[2], place);
  for (const topic of Object.keys(TOPICS) as Topic[]) add(TOPICS[topic], topic);
  return { fourth, chains };
});

export function sweep(text: string): Clues {
  const clues: Clues = { names: [], places: [], runs: [], topics: [] };
  const { fourth, chains } = keywords();
  const codes = codesOf(text);
  for (const stop of stopsIn(codes, text.length, fourth)) {
    if (stop < 0) noteRun(codes, ~stop, clues);
    else noteKeywords(codes, stop, chains[hashOf(codes[stop] ?? 0, codes[stop + 1] ?? 0, codes[stop + 2] ?? 0)], clues);
  }
  // Most text is ASCII, which its length in bytes shows with no pattern to compile.
  if (Buffer.byteLength(text) > text.length && OTHER_SCRIPT.test(text)) note({ meaning: 'foreign' }, 0, clues);
  return clues;
}

/**
 * Where a keyword may start, and, negated, where a long run starts. All text goes through this loop, so it calls
 * nothing, and its two branches are seldom taken.
 */
function stopsIn(codes: Uint16Array, length: number, fourth: Int32Array): number[] {
  const stops: number[] = [];
  const inRun = IN_RUN;
  for (let i = 0, hash = 0, run = 0; i <= length; i++) {
    const code = codes[i] as number;
    if (((fourth[hash] as number) >>> code) & 1 && i >= 3) stops.push(i - 3);
    hash = ((hash << 4) ^ (code & 31)) & 0xfff;
    run = (run + 1) & -(inRun[code] as number);
    if (run === SHORTEST_RUN) stops.push(~(i + 1 - SHORTEST_RUN));
  }
  return stops;
}

const SCRATCH_LENGTH = 0x10000;
const scratch = lazy(() => allocate(SCRATCH_LENGTH));

function allocate(length: number): { codes: Uint16Array; bytes: Buffer } {
  const codes = new Uint16Array(length + 1);
  return { codes, bytes: Buffer.from(codes.buffer) };
}

const IS_BIG_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 0;

/** A copy of the text, ended by a zero. V8 keeps strings in several forms, and a loop over those is much slower. */
function codesOf(text: string): Uint16Array {
  const { codes, bytes } = text.length <= SCRATCH_LENGTH ? scratch() : allocate(text.length);
  bytes.write(text, 'utf16le');
  if (IS_BIG_ENDIAN) bytes.swap16();
  codes[text.length] = 0;
  return codes;
}

function noteKeywords(codes: Uint16Array, start: number, chain: Keyword | undefined, clues: Clues): void {
  for (let keyword = chain; keyword; keyword = keyword.next) {
    if (standsAt(keyword, codes, start)) note(keyword, start, clues);
  }
}

function standsAt({ word, meaning }: Keyword, codes: Uint16Array, start: number): boolean {
  const anyCase = typeof meaning === 'string';
  for (let i = 0; i < word.length; i++) {
    const code = codes[start + i] as number;
    if ((anyCase && code >= 65 && code <= 90 ? code + 32 : code) !== word.charCodeAt(i)) return false;
  }
  return true;
}

function note({ meaning }: Pick<Keyword, 'meaning'>, index: number, clues: Clues): void {
  if (meaning === 'name') clues.names.push(index);
  else if (typeof meaning !== 'string') clues.places.push([index, meaning]);
  else if (!clues.topics.includes(meaning)) clues.topics.push(meaning);
}

function noteRun(codes: Uint16Array, start: number, clues: Clues): void {
  let score = 0;
  let end = start + 1;
  for (; IN_RUN[codes[end] as number] === 1; end++) {
    if (score < RANDOM_PART) score = scoreAfter(score, codes[end - 1] as number, codes[end] as number);
  }
  if (score >= RANDOM_PART) clues.runs.push([start, end]);
}
