import { saysSomething } from '../model/gist.ts';
import { shortened } from '../text/printable.ts';
import { hasItem, itemsIn, type Item } from './items.ts';
import { paragraphsOf, quote, QUOTE_LENGTH } from './paragraphs.ts';
import { endsInOffer } from './proposal.ts';

/** The words around a number tell "do 2 and 3" from "wait 2 seconds" and "version 3". */
const BEFORE_LABEL = [
  String.raw`^\W*|[,&+]\s*`,
  String.raw`\b(?:do|with|for|try|fix|and|or|just|y\w+|ok\w*|implement|address|prefer|pick|choose|take|tackle|think)\W+`,
  String.raw`\b(?:(?:option|approach|number|item|issue|point|suggestion)s?|la|el|le|die|nummer|número|opción|opção)\W+`,
].join('|');
const AFTER_LABEL = [
  String.raw`\s*(?:$|[,&+)!?;:。、で番번吧-]|\.(?!\w))`,
  String.raw`\s+(?:and|or|then|please|pls|bitte|por favor|first|but|too|for|is|sounds|looks|seems|only|now)\b`,
].join('|');
const LABEL = new RegExp(`(?<=${BEFORE_LABEL})(?:\\d{1,2}|[a-e])(?=${AFTER_LABEL})|(?<=#)\\d{1,2}\\b`, 'g');

/** After these words, the numbers are what is not wanted. */
const EXCLUDING = /\b(?:skip|ignore|except|all but)\b.*/s;

/** The ways to say the first five places in words. */
const PLACES = [
  ['first|1st|former', 'one', '一1'],
  ['second|2nd', 'two', '二2'],
  ['third|3rd', 'three', '三3'],
  ['fourth|4th', 'four', '四4'],
  ['fifth|5th', 'five', '五5'],
].map(
  ([ordinal, number, signs]) =>
    new RegExp(`${ordinalPattern(ordinal)}|\\b(?:option|number) ${number}\\b|(?:第|方案)[${signs}][个個种项吧。]*$`),
);
const LAST = new RegExp(ordinalPattern('last|latter'));

/** The items of a reply's list that a prompt picks by number, letter, place or name; empty if it picks none. */
export function chosenIn(reply: string, prompt: string): string {
  const paragraphs = paragraphsOf(reply);
  const items = itemsIn(paragraphs);
  const words = prompt.normalize('NFKC').toLowerCase().replace(EXCLUDING, '');
  const picked = pickedByPlace(items, words);
  if (picked.length === 0 && endsInOffer(reply)) picked.push(...pickedByName(items, words));
  const chosen = picked.map((item) => quote(item.paragraphs, QUOTE_LENGTH / picked.length));
  // A short item seldom says what it is a choice about.
  const [lead = ''] = paragraphs;
  const needsLead = chosen.length > 0 && chosen.join('').length < QUOTE_LENGTH / 4 && !hasItem(lead);
  return [...(needsLead ? [shortened(lead, QUOTE_LENGTH / 3)] : []), ...chosen].join('\n…\n');
}

function pickedByPlace(items: readonly Item[], prompt: string): Item[] {
  const spelledOut = prompt.replace(/\b([1-9])-([1-9])\b/, (_, from: string, to: string) =>
    '123456789'
      .slice(Number(from) - 1, Number(to))
      .split('')
      .join(','),
  );
  const labelled = (label: string): Item | undefined => items.findLast((item) => item.label === label);
  const at = (place: number): Item | undefined => items.findLast((item) => item.place === place);
  const picked = [
    ...Array.from(spelledOut.matchAll(LABEL), ([label]) => labelled(label) ?? at(Number(label))),
    ...PLACES.map((pattern, index) => (pattern.test(prompt) ? at(index + 1) : undefined)),
    LAST.test(prompt) ? items.at(-1) : undefined,
  ];
  return [...new Set(picked)].filter((item) => item !== undefined);
}

/** "The queue one": the only item whose first line has all the prompt's telling words. */
function pickedByName(items: readonly Item[], prompt: string): Item[] {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const telling = wordsOf(prompt).filter(saysSomething);
  const named = items.filter(({ title }) => telling.every((word) => wordsOf(title).includes(word)));
  return telling.length > 0 && named.length === 1 ? named : [];
}

/** "The second" and "second option" pick an item, while "run the tests first" and "wait a second" do not. */
function ordinalPattern(words = ''): string {
  return `\\b(?:${words}) (?:one|option|approach)\\b|(?:^|\\bthe )(?:${words})(?:,? please)?\\W*$`;
}
