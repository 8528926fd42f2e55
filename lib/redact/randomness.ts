/** For each letter from a to z, the letters that commonly follow it in English and in code. */
const FOLLOWERS =
  'bcdgiklmnprstuvwy aeilorsuy acehiklortu abdeilorsu abcdefglmnpqrstvwxy aefilortuy aehilnorsu aeiortu abcdefglmnoprstvxz eosu eis adeilostuy abeilmopsu acdefgiklnostuvy abcdfgiklmnoprstuvw aehiloprstu u acdefgiklmnorstuvy acehikopqstuwy acehiloprstuy abcdefgilmnprst aeio aehinor cept mnps e';

const COMMON_PAIRS = FOLLOWERS.split(' ').map((letters) => {
  let bits = 0;
  for (let i = 0; i < letters.length; i++) bits |= 1 << (letters.charCodeAt(i) - 97);
  return bits;
});

const OTHER = 0;
const DIGIT = 1;
const UPPER = 2;
const LOWER = 3;

/** The oddness of a capital after a small letter. */
const HUMP = 1;

function kindOf(code: number): number {
  if (code >= 97) return code <= 122 ? LOWER : OTHER;
  if (code >= 65) return code <= 90 ? UPPER : OTHER;
  return code >= 48 && code <= 57 ? DIGIT : OTHER;
}

/** Answers of `judgePair` plus 2, filled in as pairs turn up. */
const PAIRS = new Uint8Array(128 * 128);

/** Above 0 for two characters that words seldom put side by side, below 0 for two that they often do. */
function oddness(first: number, second: number): number {
  return (first | second) < 128 ? (PAIRS[(first << 7) | second] ||= judgePair(first, second) + 2) - 2 : 0;
}

function judgePair(first: number, second: number): number {
  const from = kindOf(first);
  const to = kindOf(second);
  if (from === OTHER || to === OTHER) return 0;
  if (from === DIGIT || to === DIGIT) return from === to ? 0 : 2;
  if (from === LOWER && to === UPPER) return HUMP;
  return ((COMMON_PAIRS[(first | 32) - 97] ?? 0) >> ((second | 32) - 97)) & 1 ? -1 : 2;
}

/**
 * Whether a machine drew `value` at random. Counting distinct characters, as Shannon entropy does, cannot tell a
 * 20-character key from a 20-character identifier; the pairs of characters can.
 */
export function looksRandom(value: string): boolean {
  let score = 0;
  let capitals = 0;
  let humps = 0;
  for (let i = 1; i < value.length; i++) {
    const odd = oddness(value.charCodeAt(i - 1), value.charCodeAt(i));
    score += odd;
    if (odd === HUMP) humps++;
    if (kindOf(value.charCodeAt(i)) === UPPER) capitals++;
  }
  // Letters drawn at random sometimes spell syllables, but their case gives them away.
  const hasRandomCase = humps >= Math.max(3, value.length / 7) && capitals >= value.length * 0.36;
  return (hasRandomCase || score >= Math.max(3, value.length / 5)) && !isFiller(value);
}

/** The score at which a stretch of characters counts as random. */
export const RANDOM_PART = 7;

/** The score of the most random stretch that ends in `second`, given that of the one that ends in `first`. */
export function scoreAfter(score: number, first: number, second: number): number {
  const sum = score + oddness(first, second);
  // The larger of the sum and 0, without a branch that the processor would mostly guess wrong.
  return sum & ~(sum >> 31);
}

/** Whether any part of `run` looks random, whatever words stand around that part. */
export function hasRandomPart(run: string): boolean {
  let score = 0;
  for (let i = 1; i < run.length && score < RANDOM_PART; i++)
    score = scoreAfter(score, run.charCodeAt(i - 1), run.charCodeAt(i));
  return score >= RANDOM_PART;
}

/** Whether `value` is mostly what people type to fill a space: one character over and over, or the alphabet. */
export function isFiller(value: string): boolean {
  let predictable = 0;
  for (let i = 2; i < value.length; i++) {
    const step = value.charCodeAt(i) - value.charCodeAt(i - 1);
    if ((step === 0 || step === 1) && step === value.charCodeAt(i - 1) - value.charCodeAt(i - 2)) predictable++;
  }
  return predictable > value.length * 0.4;
}

export function hasMixedCase(value: string): boolean {
  return value !== value.toLowerCase() && value !== value.toUpperCase();
}
