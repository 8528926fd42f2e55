import { endOf, GUTTER, lazy, lineBefore, matchAt, remembered } from '../matching.ts';
import { links, type Unquoted } from '../rules/links.ts';
import { ruleOf, type Telling, tellingOf } from '../rules/names.ts';
import { type Form, isSecretValue } from '../rules/values.ts';
import type { Span } from '../spans.ts';
import { findPasswordNear } from './nearby.ts';
import { type Context, endOfSecret, readValue, type Value } from './read-value.ts';
import { findInColumns } from './tables.ts';

/** A telling name in a text. */
interface Name {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly telling: Telling;
}

const ASSIGNMENT =
  /(?:["'`\]*]{1,3}\)?)?[ \t]{0,40}(?::=|=>|={1,3}|!==?|[?+]=|<-|:-?(?!:)|：)(?:\*\*(?= ))?[ \t]{0,40}/y;
/** What a link can start with. */
const MAY_LINK = /[\s"'`:?([<>*\])=]/y;
const CELL_END = /["*`]{0,2}(?: ?[,;|│\t\r\n]| {2})/y;
const LONGEST_PART = 80;

const allLinks = lazy(links);
const compiled = remembered((pattern) => new RegExp(pattern, 'my'));
const lineStart = lazy(() => new RegExp(String.raw`^${GUTTER}[ \t#;-]*["']?$`));

/** Finds values that stand beside a telling name, in any syntax. `hits` are places inside such names. */
export function findNamedValues(text: string, hits: readonly number[], found: Span[]): void {
  let done = 0;
  let tableEnd = -1;
  let nearEnd = -1;
  for (const hit of hits) {
    if (hit < done) continue;
    done = hit + 1;
    while (done - hit < LONGEST_PART && isNameCharacter(text.charCodeAt(done))) done++;
    const name = nameAround(text, hit, done);
    const secret = name && (assignedSecret(text, name) ?? linkedSecret(text, name));
    if (secret) {
      done = endOfSecret(text, secret);
      found.push({ start: secret.start, end: done, rule: ruleOf(name.telling) });
    } else if (name) {
      if (done > tableEnd && matchAt(CELL_END, text, done)) tableEnd = findInColumns(text, done - 1, found);
      if (done > nearEnd && name.telling === 'password' && name.text.length > 5)
        nearEnd = findPasswordNear(text, name.start, done, found);
    }
  }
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
  let telling = tellingOf(name);
  // People write "API key" and "page token" with a space.
  if (telling && telling !== 'password' && name.length <= 5 && text[start - 1] === ' ') {
    const joined = tellingOf(`${/[A-Za-z]*(?= $)/.exec(lineBefore(text, start, 16))?.[0]} ${name}`);
    if (joined !== 'key') telling = joined;
  }
  return telling && { text: name, start, end, telling };
}

/** Without a sign after it, "pass" is a verb. */
function isVerb(name: Name): boolean {
  return name.text.toLowerCase() === 'pass';
}

function assignedSecret(text: string, name: Name): Value | undefined {
  const joint = matchAt(ASSIGNMENT, text, name.end)?.[0];
  // Between two colons, as in an ARN, a word is a step of a path.
  if (!joint || (joint === ':' && text[name.start - 1] === ':' && /^[a-z]+$/.test(name.text))) return undefined;
  const value = readValue(text, name.end + joint.length, contextOf(text, name));
  const counts = value && isSecret(value, name, formOfAssigned(text, name, joint, value));
  return counts && !isChecksum(text, name, value) ? value : undefined;
}

function contextOf(text: string, name: Name): Context {
  const before = text[name.start - 1];
  if (before === '?' || before === '&') return 'query';
  if (before === ';') return 'connection';
  return name.text === name.text.toUpperCase() || text[name.end] !== '=' ? 'variable' : 'other';
}

function formOfAssigned(text: string, name: Name, joint: string, value: Value): Form {
  const isUpperCase = name.text === name.text.toUpperCase();
  const isTight = joint === '=';
  const before = lineBefore(text, name.start, 80);
  // As in "all tests pass: `make test`".
  if (joint.startsWith(':') && isVerb(name) && /[a-z`] $/.test(before)) return 'loose';
  if (value.quoted) return isUpperCase && isTight && !/[\s(.[]/.test(value.text) ? 'setting' : 'quoted';
  const after = text.slice(value.end, value.end + 20);
  // An argument by keyword is followed by a comma or a bracket.
  if (isTight && (isUpperCase || /^-|\./.test(name.text) || !/^(?:,(?!\w)|[)}]| (?:if|or|and|\+))/.test(after)))
    return 'setting';
  if (!/^[ \t]*(?:[\r\n#]|$)/.test(after) || !lineStart().test(before)) return 'loose';
  return isUpperCase && joint.startsWith(':') ? 'setting' : 'line';
}

function linkedSecret(text: string, name: Name): Value | undefined {
  if (!matchAt(MAY_LINK, text, name.end)) return undefined;
  if (isVerb(name)) return undefined;
  const following = text.slice(name.end, name.end + 70);
  for (const [sign, unquoted, pattern] of allLinks()) {
    const joint = following.includes(sign) && matchAt(compiled(pattern), text, name.end);
    const value = joint && readValue(text, endOf(joint), unquoted === 'element' ? 'element' : 'variable');
    const form = value && formOfLinked(text, name, unquoted, value);
    if (form && isSecret(value, name, form)) return value;
  }
  return undefined;
}

function formOfLinked(text: string, name: Name, unquoted: Unquoted, value: Value): Form | undefined {
  const after = text.slice(value.end, value.end + 80);
  // In f('password', 'salt'), the first is as likely a value as a name.
  if (name.text === 'password' && text.startsWith(',', name.end + 1) && text[name.start - 1] !== '#') return 'loose';
  if (unquoted === 'never') return value.quoted ? 'quoted' : undefined;
  if (unquoted === 'setting') return value.quoted ? 'quoted' : 'setting';
  if (unquoted === 'element') return /^[\s\d→+-]*(?:<\/|\]\]>)|\n.*<\//.test(after) ? 'setting' : undefined;
  if (unquoted === 'spaced' && name.text.startsWith('-')) {
    if (value.text.startsWith('-') || value.start - name.end > 2) return undefined;
    return !value.quoted && /^[A-Za-z]+$/.test(value.text) ? 'line' : 'quoted';
  }
  // From here on, the name and the value are most often two words of a sentence.
  const isSetting = name.text === name.text.toUpperCase();
  // The last part of a path is a file.
  if (text[name.start - 1] === '/' && !isSetting) return undefined;
  if (unquoted === 'spaced' && !value.quoted && isDirective(text, name, value)) return 'line';
  if (unquoted === 'spaced' && !isSetting && (name.telling === 'key' || name.telling === 'hint')) return undefined;
  if (value.quoted && name.telling === 'password' && !after.startsWith('`') && !/\s/.test(value.text)) return 'quoted';
  return unquoted === 'told' && /^(?:[.,;!`]|\s*$|\s*\n| -| and )/.test(after) ? 'told' : 'loose';
}

/** As in "password …" alone on a line of a settings file, or at the end of a command. */
function isDirective(text: string, name: Name, value: Value): boolean {
  if (name.telling !== 'password' || !/^(?:\r?\n|;|$)/.test(text.slice(value.end, value.end + 2))) return false;
  const before = lineBefore(text, name.start, 80);
  return (
    (lineStart().test(before) && name.text[0] !== 'P') ||
    /\b(?:wifi|user(?:name)?|login|set|config) (?:\S+ ){1,2}$/.test(before)
  );
}

/** A hash in a list of hashes, by the name of a file or a package. */
function isChecksum(text: string, name: Name, value: Value): boolean {
  if (value.text.length < 32 || !/^[\da-f]+$/.test(value.text)) return false;
  if (text.endsWith('checksum/', name.start)) return true;
  const around = text.slice(Math.max(0, name.start - 100), value.end + 100);
  return /^[A-Z]\w*[a-z]|^JWT$/.test(name.text) && (around.match(/ [A-Za-z][\w+-]*: [\da-f]{40}\b/g)?.length ?? 0) > 1;
}

function isSecret(value: Value, name: Name, form: Form): boolean {
  const echoesName = value.text.length < 40 && name.text.toLowerCase().endsWith(value.text.toLowerCase());
  return !echoesName && isSecretValue(value.text, name.telling, form);
}
