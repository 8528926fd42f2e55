import { CREDENTIAL_FILE_PARTS } from './guards/paths.ts';
import { lazy } from './matching.ts';
import { RANDOM_PART, scoreAfter } from './randomness.ts';
import { TELLING_PARTS } from './rules/names.ts';
import { type Place, places } from './rules/places.ts';

/** What a keyword gives reason to look for in the whole text. */
export type Topic = 'private-key' | 'cookie' | 'insert' | 'manifest' | 'encoding' | 'credential-file';

/** Where in a text a secret could be. The layers look nowhere else, so most text is read only once. */
export interface Clues {
  /** Where a part of a telling name stands. */
  readonly names: number[];
  readonly places: (readonly [index: number, place: Place])[];
  /** Long runs of token characters that have a random part. */
  readonly runs: (readonly [start: number, end: number])[];
  readonly topics: Topic[];
}

/** A keyword that is no place's trigger is in lower case, and matches in any case. */
interface Keyword {
  readonly word: string;
  readonly meaning: 'name' | Topic | Place;
  readonly next: Keyword | undefined;
}

const TOPICS: Readonly<Record<Topic, string>> = {
  'private-key': 'private key|secret key|openvpn|private-lines',
  cookie: 'cookie',
  insert: 'insert ',
  manifest: 'kind: secret|"secret"',
  encoding: '%3a|%3d|&quot;|&amp;|&#3',
  'credential-file': CREDENTIAL_FILE_PARTS,
};

const SHORTEST_RUN = 16;
const IN_RUN = new Uint8Array(128).fill(1, 45, 59).fill(1, 65, 91).fill(1, 97, 123);
for (const sign of '_+=~$') IN_RUN[sign.charCodeAt(0)] = 1;

/** Five bits of each of the last three characters, which leaves case out. */
const roll = (hash: number, code: number): number => ((hash << 5) | (code & 31)) & 0x7fff;

/** Keywords by the hash of their first three characters: `slots` holds a place in `chains`, or 0 for none. */
const keywords = lazy(() => {
  const slots = new Uint8Array(0x8000);
  const chains: (Keyword | undefined)[] = [undefined];
  const add = (words: string, meaning: Keyword['meaning']): void => {
    for (const word of words.split('|')) {
      const hash = roll(roll(word.charCodeAt(0) & 31, word.charCodeAt(1)), word.charCodeAt(2));
      const slot = (slots[hash] ||= chains.length);
      chains[slot] = { word, meaning, next: chains[slot] };
    }
  };
  add(TELLING_PARTS, 'name');
  for (const place of places()) add(place[2], place);
  for (const topic of Object.keys(TOPICS) as Topic[]) add(TOPICS[topic], topic);
  return { slots, chains };
});

export function sweep(text: string): Clues {
  const clues: Clues = { names: [], places: [], runs: [], topics: [] };
  const codes = codesOf(text);
  findKeywords(codes, text.length, clues);
  findRuns(codes, text.length, clues);
  return clues;
}

const scratch = lazy(() => room(8192));

function room(length: number): { codes: Uint16Array; bytes: Buffer } {
  const codes = new Uint16Array(length);
  return { codes, bytes: Buffer.from(codes.buffer) };
}

const IS_BIG_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 0;

/** V8 keeps strings in several forms, and a loop over a copy is three times as fast as one over any of them. */
function codesOf(text: string): Uint16Array {
  const { codes, bytes } = text.length <= 8192 ? scratch() : room(text.length);
  bytes.write(text, 'utf16le');
  if (IS_BIG_ENDIAN) bytes.swap16();
  return codes;
}

function findKeywords(codes: Uint16Array, length: number, clues: Clues): void {
  const { slots, chains } = keywords();
  for (let i = 0, hash = 0; i < length; i++) {
    hash = roll(hash, codes[i] as number);
    const slot = slots[hash] as number;
    if (slot === 0) continue;
    for (let keyword = chains[slot]; keyword; keyword = keyword.next) {
      if (i - 2 + keyword.word.length <= length && standsAt(keyword, codes, i - 2)) note(keyword, i - 2, clues);
    }
  }
}

function standsAt({ word, meaning }: Keyword, codes: Uint16Array, start: number): boolean {
  const anyCase = typeof meaning === 'string';
  for (let i = word.length - 1; i >= 0; i--) {
    const code = codes[start + i] as number;
    if ((anyCase && code >= 65 && code <= 90 ? code + 32 : code) !== word.charCodeAt(i)) return false;
  }
  return true;
}

function note({ meaning }: Keyword, index: number, clues: Clues): void {
  if (meaning === 'name') clues.names.push(index);
  else if (typeof meaning !== 'string') clues.places.push([index, meaning]);
  else if (!clues.topics.includes(meaning)) clues.topics.push(meaning);
}

function inRun(code: number): boolean {
  return code < 128 && IN_RUN[code] === 1;
}

/** Looks back from where a run would have to reach, so that short words are mostly skipped. */
function findRuns(codes: Uint16Array, length: number, clues: Clues): void {
  for (let from = 0; from + SHORTEST_RUN <= length; ) {
    let start = from + SHORTEST_RUN;
    while (start > from && inRun(codes[start - 1] as number)) start--;
    if (start > from) {
      from = start;
      continue;
    }
    let end = start + 1;
    for (let score = 0; score < RANDOM_PART && end < length && inRun(codes[end] as number); end++) {
      score = scoreAfter(score, codes[end - 1] as number, codes[end] as number);
      if (score < RANDOM_PART) continue;
      while (end + 1 < length && inRun(codes[end + 1] as number)) end++;
      clues.runs.push([start, end + 1]);
    }
    from = end + 1;
  }
}
