import { endOf, GUTTER, lazy, lineBefore, matchAt, remembered } from '../matching.ts';
import { hasRandomPart } from '../randomness.ts';
import { links } from '../rules/links.ts';
import { ruleOf, type SecretKind, secretKindOf } from '../rules/names.ts';
import { type Form, isMadeOfWords, isSecretValue } from '../rules/values.ts';
import type { Span } from '../spans.ts';
import { endOfSecret, readReplacement, readValue, type Value } from './read-value.ts';
import { findInSentence } from './sentences.ts';
import { contextOf, formOfAssigned, formOfLinked, isVerb, type Name } from './syntax.ts';
import { findInColumns } from './tables.ts';

const ASSIGNMENT =
  /(?:["'`\]*]{1,3}\)?)?[ \t]{0,40}(?::=|=>|={1,3}|!==?|[?+]=|<-|:-?(?!:)|：)(?:\*\*(?= ))?[ \t]{0,40}/y;
/** The first characters of the syntax that can link a name to its value; see rules/links.ts. */
const MAY_LINK = /[\s"'`,:?([<>*\])=]/y;
const CELL_END = /["*`]{0,2}(?: ?[,;|│\t\r\n]| {2})/y;
const WORDS_TO_LINE_END = /[a-z]{3,12}(?: [a-z]{3,12}){3,24}(?=\r?$)/my;
const LONGEST_PART = 80;

const allLinks = lazy(links);
const compiled = remembered((pattern) => new RegExp(pattern, 'my'));
const nextItem = lazy(
  () =>
    new RegExp(
      String.raw`["']?(?:, ?|,?\r?\n${GUTTER} {0,40}(?:- )?)["']?([\w+/.-]{8,500}={0,2})(?=["']?(?:[,\]\r\n]|$))`,
      'y',
    ),
);

/** Finds values that stand beside a secret's name, in any syntax. `hits` are places inside such names. */
export function findNamedValues(text: string, hits: readonly number[], found: Span[]): void {
  let done = 0;
  let tableEnd = -1;
  let nearEnd = -1;
  for (const hit of hits) {
    if (hit < done) continue;
    done = hit + 1;
    while (done - hit < LONGEST_PART && isNameCharacter(text.charCodeAt(done))) done++;
    const name = nameAround(text, hit, done);
    const mayHaveValue = name && couldHaveValue(text, name);
    const secret =
      mayHaveValue && (assignedSecret(text, name) ?? linkedSecret(text, name) ?? changedSecret(text, name));
    if (secret) {
      done = endOfSecret(text, secret);
      found.push({ start: secret.start, end: done, rule: ruleOf(name.kind) });
      done = findReplacement(text, done, name, found);
      if (name.text.endsWith('s') || name.text.endsWith('S')) done = findRestOfList(text, done, name.kind, found);
    } else if (name && mayHaveValue) {
      if (done > tableEnd && matchAt(CELL_END, text, done)) tableEnd = findInColumns(text, done - 1, found);
      if (done > nearEnd && mayBeTold(text, name)) nearEnd = findInSentence(text, name, found);
    }
  }
}

/**
 * A quick test that spares a hook from compiling the patterns for each "key" and "token" in code and prose.
 * A generated value mixes letters and digits or looks random, so a name with neither nearby has no such value.
 */
function couldHaveValue(text: string, { kind, end }: Name): boolean {
  if (kind === 'password' || kind === 'secret' || text[end] === '=') return true;
  const following = text.slice(end, end + 200);
  return /[A-Za-z]\d|\d[A-Za-z]/.test(following) || hasRandomPart(following);
}

/** Whether a sentence may go on from this name to a secret. */
function mayBeTold(text: string, { text: name, kind, end }: Name): boolean {
  if (kind === 'password') return name.length > 5 || /^(?:pw |pass is )/i.test(text.slice(end - name.length, end + 4));
  return (
    /^(?:[A-Za-z]+-)*[A-Za-z][a-z]+$/.test(name) &&
    /^(?:,? [^=: ]|[^\0-~])/.test(text.slice(end, end + 3)) &&
    hasRandomPart(text.slice(end, end + 120))
  );
}

/** The new side of `old -> new`, where the old side ends at `from`. */
function newSide(text: string, from: number, name: Name): Value | undefined {
  const value = readReplacement(text, from);
  const isSentence = value && text.slice(from, value.start).includes(' to ');
  return value && isSecret(value, name, value.quoted ? 'quoted' : isSentence ? 'loose' : 'line') ? value : undefined;
}

function findReplacement(text: string, from: number, name: Name, found: Span[]): number {
  const value = newSide(text, from, name);
  if (!value) return from;
  const end = endOfSecret(text, value);
  found.push({ start: value.start, end, rule: ruleOf(name.kind) });
  return end;
}

/** A secret that replaces what was none, as in `password = null -> "…"`. */
function changedSecret(text: string, name: Name): Value | undefined {
  const old = matchAt(
    /["']? {0,40}[:=] {1,40}(?:"[^"\n]{0,100}"|\([\w ]{1,30}\)|\S{1,40})(?= (?:[-=]>|→))/y,
    text,
    name.end,
  );
  return old ? newSide(text, endOf(old), name) : undefined;
}

/** Takes the items of a list after its first, which ends at `from`, and gives the place where they end. */
function findRestOfList(text: string, from: number, kind: SecretKind, found: Span[]): number {
  let end = from;
  for (let item = matchAt(nextItem(), text, end); item?.[1]; item = matchAt(nextItem(), text, end)) {
    if (!isSecretValue(item[1], kind, 'loose')) break;
    end = endOf(item);
    found.push({ start: end - item[1].length, end, rule: ruleOf(kind) });
  }
  return end;
}

function isNameCharacter(code: number): boolean {
  const letter = code | 32;
  return (letter >= 97 && letter <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 45 || code === 46;
}

function nameAround(text: string, hit: number, end: number): Name | undefined {
  let start = hit;
  while (hit - start < LONGEST_PART && isNameCharacter(text.charCodeAt(start - 1))) start--;
  // The letter of an escape, as in \nPASSWORD, is no part of the name.
  if (text[start - 1] === '\\' && start < hit) start++;
  const name = text.slice(start, end);
  let kind = secretKindOf(name);
  // People write "API key" and "page token" with a space.
  if ((kind || name === 'codes') && kind !== 'password' && name.length <= 5 && text[start - 1] === ' ') {
    const joined = secretKindOf(`${/[A-Za-z]*(?= $)/.exec(lineBefore(text, start, 16))?.[0]} ${name}`);
    if (joined !== 'key') kind = joined;
  }
  return kind && { text: name, start, end, kind };
}

function assignedSecret(text: string, name: Name): Value | undefined {
  const joint = matchAt(ASSIGNMENT, text, name.end)?.[0];
  // "PASS:" is a test's verdict. Between two colons, as in an ARN, a word is a step of a path.
  if (
    !joint ||
    (name.text === 'PASS' && joint.startsWith(':')) ||
    (joint === ':' && text[name.start - 1] === ':' && /^[a-z]+$/.test(name.text))
  )
    return undefined;
  const start = name.end + joint.length;
  const phrase = name.text.length > 4 && matchAt(WORDS_TO_LINE_END, text, start)?.[0];
  if (phrase && isMadeOfWords(phrase.replaceAll(' ', '-')) && isSecretValue(phrase, name.kind, 'quoted'))
    return { text: phrase, start, end: start + phrase.length, quoted: false };
  const value = readValue(text, start, contextOf(text, name));
  const counts = value && isSecret(value, name, formOfAssigned(text, name, joint, value));
  return counts && !isChecksum(text, name, value) && !hasOtherSense(text, name, value) ? value : undefined;
}

function linkedSecret(text: string, name: Name): Value | undefined {
  if (!matchAt(MAY_LINK, text, name.end)) return undefined;
  if (isVerb(name)) return undefined;
  const following = text.slice(name.end, name.end + 70);
  const hasQuote = following.includes('"') || following.includes("'") || following.includes('`');
  for (const [sign, unquoted, pattern] of allLinks()) {
    const joint =
      (hasQuote || unquoted !== 'never') && following.includes(sign) && matchAt(compiled(pattern), text, name.end);
    const value = joint && readValue(text, endOf(joint), unquoted === 'element' ? 'element' : 'variable');
    const form = value && formOfLinked(text, name, unquoted, value);
    // A sentence such as "the key is …" is stronger evidence than a field named "key".
    const isTold = unquoted === 'told' && name.kind === 'hint';
    if (form && isSecret(value, isTold ? { ...name, kind: 'key' } : name, form) && !hasOtherSense(text, name, value))
      return value;
  }
  return undefined;
}

/** The fingerprint of git's signing key, or a hash in a list of hashes, by the name of a file or a package. */
function isChecksum(text: string, name: Name, value: Value): boolean {
  if (name.text.endsWith('signingkey') && /^[\dA-F]{40}$/.test(value.text)) return true;
  if (value.text.length < 32 || !/^[\da-f]+$/.test(value.text)) return false;
  if (text.endsWith('checksum/', name.start)) return true;
  const around = text.slice(Math.max(0, name.start - 100), value.end + 100);
  return /^[A-Z]\w*[a-z]|^JWT$/.test(name.text) && (around.match(/ [A-Za-z][\w+-]*: [\da-f]{40}\b/g)?.length ?? 0) > 1;
}

/** Whether the value is a folder, a round of work, the key of a cache, or a secret's name or digest here. */
function hasOtherSense(text: string, name: Name, value: Value): boolean {
  if (name.text === '--secret') return /^[a-z-]+$|^(?:id|type)=/.test(value.text) && !isMadeOfWords(value.text);
  const around = text.slice(Math.max(0, name.start - 150), value.end + 100);
  if (name.kind === 'hint' || name.kind === 'key')
    return (
      /^(?:restore-)?keys?$/i.test(name.text) && /cache|\bETag\b/i.test(around) && !/api|secret|auth/i.test(around)
    );
  if (/^[\da-f]+$/.test(value.text) && /\bNAME\s+DIGEST\b/.test(text.slice(Math.max(0, name.start - 1000), name.start)))
    return true;
  if (!/^(?:pwd|pass)$/i.test(name.text) || name.text === 'PASS') return false;
  if (text[name.start - 1] === '$' && name.text === 'PWD') return true;
  const isChosen =
    isMadeOfWords(value.text) ||
    (value.text.length >= 7 && !/^[A-Za-z -]+$|^[\w.-]+\/[\w./-]+$|^[a-z]+(?:_[a-z]+)+_?\d?$/.test(value.text));
  return !isChosen && !hasRandomPart(value.text) && !/user|uid|login|auth|host|mail|account|admin/i.test(around);
}

function isSecret(value: Value, name: Name, form: Form): boolean {
  const echoesName = value.text.length < 40 && name.text.toLowerCase().endsWith(value.text.toLowerCase());
  return !echoesName && isSecretValue(value.text, name.kind, form);
}
