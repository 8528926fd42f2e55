import { endOf, GUTTER, lazy, lineBefore, matchAt } from '../matching.ts';
import { foreignWords, grammar, OTHER_SCRIPT } from '../rules/languages.ts';
import { ruleOf, type SecretKind } from '../rules/names.ts';
import { couldBePassword, isMadeOfWords, isPasswordShaped, isSecretValue } from '../rules/values.ts';
import type { Span } from '../spans.ts';
import { isSaidToBeHarmless } from './entropy.ts';

/** A word for a secret, where it stands in a text. */
interface Mention {
  readonly start: number;
  readonly end: number;
  readonly kind: SecretKind;
}

/** A mention's word, and its line on the two sides. */
interface Sentence {
  readonly word: string;
  readonly kind: SecretKind;
  readonly before: string;
  readonly after: string;
  /** False if the word is part of an identifier, or is for something harmless such as a public key. */
  readonly isProse: boolean;
}

/** A word of a sentence without the punctuation around it, and the text on its two sides. */
interface Candidate {
  readonly value: string;
  readonly lead: string;
  readonly rest: string;
}

const REACH_BEFORE = 60;
const REACH_AFTER = 140;

/** It ends where the script changes, because Chinese, Japanese and Thai put no spaces around a word. */
const WORD = /[!#-&(-[\]-_a-~\xc0-\u024f\u0370-\u04ff\u1e00-\u1eff]{4,}/g;
/** What a language adds to the stem of a word. */
const ENDING = /[a-z\xdf-\u024f\u0370-\u04ff]{0,8}(?![\w@!#/])/y;
const PUNCTUATED = /^((?:\*\*|[(:=])*)(.*?)(?:\*\*|[.,;:)?])*$/;
const NOT_PROSE = /[{}[\]<;|$\\]|\w\(|=(?!>?\s*["'`]?$)|(?<![-=])>/;
const PASSES_ARGUMENT = /^pass `[a-z_]+` to `/i;
const CLAUSE_END =
  /^["'`*”’»」』)]{0,2}(?:\s*$|[.,;!?](?:\s|$)|[。，、；！]| [-–—(]| ?(?:です|だ|で|に|입니다|이|예요|야|으?로|है))/;
const nextLine = lazy(
  () =>
    new RegExp(
      String.raw`\r?(?:\n${GUTTER}(?:\x60{3}\w{0,10})?\r?){0,2}\n${GUTTER}(?:[ \t]{0,12}(?:(?:New v|V)alue: )?\x60?|send ")([^\s"'\x60\\:=]{6,200}={0,2})(?=\x60?\r?$|\\r)`,
      'my',
    ),
);

/** Finds the secrets that are told in a language other than English. */
export function findInForeignSentences(text: string, found: Span[]): void {
  const done = { password: 0, key: 0 };
  for (const word of text.matchAll(foreignWords())) {
    const kind = word[1] ? 'password' : 'key';
    if (word.index < done[kind]) continue;
    const ending = /[\u0500-\uffff]$/.test(word[0]) ? '' : matchAt(ENDING, text, endOf(word))?.[0];
    // A short word turns up by chance in a random string.
    if (ending === undefined || /\d[A-Za-z]*[A-Za-z]{2}$/.test(lineBefore(text, word.index + 1, 12))) continue;
    done[kind] = findInSentence(text, { start: word.index, end: endOf(word) + ending.length, kind }, found);
  }
}

/**
 * Finds a secret in the sentence that mentions one, or alone on the line below. The less a value looks like a secret,
 * the more plainly the sentence must point at it. Gives the place up to which there is no need to look again.
 */
export function findInSentence(text: string, mention: Mention, found: Span[]): number {
  const { start, end, kind } = mention;
  const word = text.slice(start, end);
  const before = lineBefore(text, start, REACH_BEFORE);
  const after = /^[^\r\n]*/.exec(text.slice(end, end + 2 * REACH_AFTER))?.[0] ?? '';
  const isIdentifier = /(?:[_./$@]|^-|\s-)-?$/.test(before) || /[_.]|[a-z][A-Z]/.test(word.slice(0, -1));
  const isProse = !isIdentifier && !isSaidToBeHarmless(before, '') && !PASSES_ARGUMENT.test(word + after);
  const sentence = { word, kind, before, after, isProse };
  const take = (from: number, { lead, value }: Omit<Candidate, 'rest'>): void => {
    found.push({ start: from + lead.length, end: from + lead.length + value.length, rule: ruleOf(kind) });
  };
  for (const one of candidatesIn(before)) if (isSecretBefore(one, sentence)) take(start - before.length, one);
  for (const one of candidatesIn(after)) if (isSecretAfter(one, sentence)) take(end, one);
  const phrase = sentence.isProse && kind === 'password' && passphraseIn(after, word);
  if (phrase) take(end, phrase);
  const below = after.length < REACH_AFTER ? matchAt(nextLine(), text, end + after.length) : null;
  if (below?.[1] && isSecretBelow(below[1], sentence))
    take(endOf(below) - below[1].length, { lead: '', value: below[1] });
  return end + Math.min(after.length, REACH_AFTER) / 4;
}

function isSecretBefore({ value, lead, rest }: Candidate, { kind, before, isProse }: Sentence): boolean {
  const isCut = rest === '' || (lead === '' && before.length === REACH_BEFORE);
  if (isCut) return false;
  return (kind === 'password' && isShaped(value, lead)) || (isProse && pointsBack(rest) && isLikely(value, kind));
}

function isSecretAfter(candidate: Candidate, { word, kind, isProse }: Sentence): boolean {
  const { value, lead, rest } = candidate;
  // What follows "via" is a service, such as Web3Auth.
  if (lead.length > REACH_AFTER || (lead.endsWith(' via ') && /^[A-Za-z\d]+$/.test(value))) return false;
  if (kind === 'password' && isShaped(value, lead)) return true;
  // A word before a sign of assignment or of possession is a name.
  if (!isProse || NOT_PROSE.test(lead) || /^["'`]?(?: ?[=:(] ?\S|[の的의])/.test(rest)) return false;
  return kind === 'password' ? isToldPassword(candidate, word) : isToldKey(candidate);
}

function isSecretBelow(value: string, { kind, after, isProse }: Sentence): boolean {
  if (kind !== 'password' && (!isProse || isSaidToBeHarmless('', after))) return false;
  if (/[:?：]["']?\s*$/.test(after)) return isLikely(value, kind);
  return isProse && (kind === 'password' || !NOT_PROSE.test(after)) && isPasswordShaped(value);
}

function* candidatesIn(part: string): Generator<Candidate> {
  for (const word of part.matchAll(WORD)) {
    const [, opening = '', value = ''] = PUNCTUATED.exec(word[0]) ?? [];
    const at = word.index + opening.length;
    yield { value, lead: part.slice(0, at), rest: part.slice(at + value.length) };
  }
}

function isShaped(value: string, lead: string): boolean {
  return value.length <= 64 && isPasswordShaped(value) && !(namesOwner(lead) && /^[\w-]+$/.test(value));
}

function isLikely(value: string, kind: SecretKind): boolean {
  if (kind === 'password') return couldBePassword(value);
  return (/^[\w+/=.~-]+$/.test(value) && isSecretValue(value, 'key', 'loose')) || isPasswordShaped(value);
}

function isToldKey({ value, lead, rest }: Candidate): boolean {
  if (lead.length > 80 || isSaidToBeHarmless('', lead) || /[.!?] |。/.test(lead)) return false;
  if (endsInLink(lead) || isReplaced(rest, 'key'))
    return isLikely(value, 'key') || (isWordAndNumber(value) && CLAUSE_END.test(rest) && couldBePassword(value));
  // Commits, digests and ids are common, so what is shaped like one must end the sentence.
  const isCommonShape = /^(?:[\da-f]{40}|[\da-f]{64}|[\da-f-]{36})$/.test(value);
  const isNear = isCommonShape ? lead.length <= 40 && CLAUSE_END.test(rest) : !/^(?:[a-z]+[_-].*|.{1,19})$/.test(value);
  return isNear && !namesOwner(lead) && isLikely(value, 'key');
}

function isToldPassword({ value, lead, rest }: Candidate, mention: string): boolean {
  const endsClause = CLAUSE_END.test(rest);
  if (!endsInLink(lead) && !isReplaced(rest, 'password')) {
    const isSetOff = endsClause || lead.length < 3 || (lead.length <= 60 && isWordAndNumber(value));
    return isSetOff && !namesOwner(lead) && value.length >= 7 && /\D/.test(value) && couldBePassword(value);
  }
  if (couldBePassword(value)) return true;
  if (!endsClause) return false;
  // One plain word is most often the end of the sentence, but not after a colon or among another script's words.
  const standsOut = OTHER_SCRIPT.test(mention + lead) || (/^ ?: $/.test(lead) && rest === '');
  return isMadeOfWords(value) || (standsOut && /^[a-z]+$/.test(value) && isSecretValue(value, 'password', 'told'));
}

function isWordAndNumber(value: string): boolean {
  return /^[^\d_-]{5,}\d{2,4}\W?$/.test(value);
}

/** In lower case, and without the quote that opens the next word. */
function lastWord(lead: string): string {
  return (
    lead
      .slice(-30)
      .replace(/[\s"'`“„«*(]+$/, '')
      .split(/[\s"`“„«*(]/)
      .at(-1)
      ?.toLowerCase() ?? ''
  );
}

/** Whether `lead` ends in a sign or a word that introduces a value. */
function endsInLink(lead: string): boolean {
  const word = lastWord(lead);
  // "On" is "is" in Finnish, where it directly follows the word for a password.
  if (namesOwner(lead) && lead.length > word.length + 3) return false;
  return /(?:[:=：＝>→—–]|^-|[是为為成はをが는은을를]|คือ)[「『]?$/.test(word) || grammar().links.has(word);
}

/** Whether `rest` goes on to a new value, as after the first value in "from … to …". */
function isReplaced(rest: string, kind: SecretKind): boolean {
  const [, link = '', next = ''] =
    /^["'`]? (to|auf|in|à|a|en|para|naar|till|na|на|->|=>|→) ["'`]?([^\s"'`]+?)["'`.,)]*(?: |$)/.exec(rest) ?? [];
  return link !== '' && isLikely(next, kind);
}

function namesOwner(lead: string): boolean {
  const word = lastWord(lead);
  return grammar().owners.has(word) || /(?:用户名?|账号|帳號|ユーザー?名?|아이디|사용자)[是为は는:：]?$/.test(word);
}

/** As in "use … as the password", where `rest` runs from the value to the mention. */
function pointsBack(rest: string): boolean {
  const [first = '', ...others] = rest.replace(/^["'`”»」]? ?/, '').split(' ');
  return (
    others.length <= 3 && !NOT_PROSE.test(rest) && (grammar().pointers.has(first) || /^(?:作为|是|が|を)/.test(first))
  );
}

/** Plain words that a link introduces. Without quotes they are more often the rest of the sentence. */
function passphraseIn(after: string, mention: string): Omit<Candidate, 'rest'> | undefined {
  const isPhrase = /phrase|fras|lause/i.test(mention);
  for (const phrase of after.matchAll(
    /(?<=^ |[:：=]\s?|["'`“„«「『] ?| is | be |[^\0-\u036f] ?)(?:[a-z\xdf-\xff]{3,12}(?: [a-z\xdf-\xff]{2,12}){2,}|[A-Z][a-z]{2,12}(?: [A-Z][a-z]{2,12}){2,})(?: \d{1,4})?/g,
  )) {
    const lead = after.slice(0, phrase.index);
    const words = phrase[0].split(' ');
    const joined = words.filter((word) => /\D/.test(word)).join('-');
    const rest = after.slice(endOf(phrase));
    const isQuoted = /["'`“„«「『] ?$/.test(lead) && /^ ?["'`”“»」』]/.test(rest);
    const isSetOff = isQuoted || (words.length >= 4 && CLAUSE_END.test(rest)) || OTHER_SCRIPT.test(mention);
    const isSentence = isQuoted || isPhrase ? !isSecretValue(phrase[0], 'password', 'quoted') : !isMadeOfWords(joined);
    const isLinked = endsInLink(lead) || (lead.length <= 3 && (isQuoted || (isPhrase && isMadeOfWords(joined))));
    if (isSetOff && !isSentence && isLinked && lead.length <= 60 && !NOT_PROSE.test(lead))
      return { value: phrase[0], lead };
  }
  return undefined;
}
