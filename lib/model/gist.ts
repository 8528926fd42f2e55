import { splitAtMarkers } from './marker.ts';

const TITLE_LENGTH = 100;
const READ_LENGTH = 10 * TITLE_LENGTH;

const IMAGE = /\[image(?: #|: )[^\]\n]{1,200}\]/gi;

/** What stands before a person's words, or before a plan that the person approved: a set phrase, an image, a `#`. */
const OPENING = new RegExp(
  `^(?:\\s+|(?:please )?implement (?:the following|this) plan:|${IMAGE.source}|#{1,6} +(?:plan: +)?)`,
  'i',
);

/** Words with which people greet, agree, choose an option, or ask for the routine next step. */
const FILLER = new Set(
  `a again ahead all alright also and awesome both can carry changes commit continue cool could do done fine fix for go
  going good great hello hey hi i implement is it its just k keep let lets lgtm like looks ls make next nice no nope now ok
  okay on one option perfect plan please pls pr proceed push pwd resume retry right s so sorry sounds sure thank thanks that
  the them then there these this those thx to too try up we with works y yea yeah yep yes you yup`.split(/\s+/),
);

/** A prompt from its first words that matter. */
export function withoutBoilerplate(prompt: string): string {
  let rest = prompt;
  for (let opening; (opening = OPENING.exec(rest));) rest = rest.slice(opening[0].length);
  return rest;
}

/** Whether a prompt tells what the work is about, unlike "yes, do it", "option 2" or "commit and push". */
export function saysSomething(prompt: string): boolean {
  const words = splitAtMarkers(gistOf(prompt))
    .join(' ')
    .toLowerCase()
    .match(/\p{L}+/gu);
  return words?.some((word) => !FILLER.has(word) && !/^[a-z]$/.test(word)) ?? false;
}

/** A prompt as a title. A plan or any other document that opens with a heading gives only that heading. */
export function gistOf(prompt: string): string {
  const rest = withoutBoilerplate(prompt);
  const isHeading = /# +(?:plan: +)?$/i.test(prompt.slice(0, prompt.length - rest.length).slice(-20));
  return titleOf((isHeading ? (rest.split('\n', 1)[0] ?? '') : rest).slice(0, READ_LENGTH).replaceAll(IMAGE, ''));
}

/** The start of a text, on one line. */
export function titleOf(text: string): string {
  const words = text
    .trimStart()
    .slice(0, READ_LENGTH)
    .replaceAll(/[\s\p{Cc}]+/gu, ' ');
  return Array.from(words.trim()).slice(0, TITLE_LENGTH).join('').trimEnd();
}
