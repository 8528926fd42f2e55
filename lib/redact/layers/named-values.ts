import { endOf, GUTTER, lazy, lineBefore, matchAt } from '../matching.ts';
import { ruleOf, type Telling, TELLING_PART, tellingOf } from '../rules/names.ts';
import { type Form, isSecretValue } from '../rules/values.ts';
import type { Span } from '../spans.ts';
import { readValue, type Value } from './read-value.ts';
import { findInColumns } from './tables.ts';

/** A telling name in a text. */
interface Name {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly telling: Telling;
}

/** One way that a value follows its name. */
interface Link {
  /** A part of what follows the name, which spares most names the pattern. */
  readonly needs: RegExp;
  readonly pattern: () => RegExp;
  /** How an unquoted value counts; without this, it does not. */
  readonly unquoted?: Form;
}

const NAME_TAIL = new RegExp(`(?:${TELLING_PART})[\\w.-]{0,80}`, 'gi');
const ASSIGNMENT =
  /(?:["'`\]*]{1,3}\)?)?[ \t]{0,40}(?::=|=>|={1,3}|!==?|[?+]=|<-|:-?(?!:)|：)(?:\*\*(?= ))?[ \t]{0,40}/y;
const CELL_END = /["*`]{0,2}(?: ?[,;|│\t\r\n]|  )/y;
const NEXT_LINE = String.raw`[ \t]*\r?\n${GUTTER}[ \t]{0,60}`;

function link(needs: RegExp, source: string, unquoted?: Form): Link {
  return { needs, pattern: lazy(() => new RegExp(source, 'iy')), unquoted };
}

const links = lazy((): readonly Link[] => [
  // password: string = "…", var password string = "…", char password[] = "…"
  link(/=/, String.raw`(?:\??: ?[&\w'.[\]<>| ]{1,30}?|\[\d*\]| \w{1,10}) ?= ?(?:\w{1,20}\((?:default=)?)?`),
  // password = []byte("…"), setPassword("…")
  link(
    /\(/,
    String.raw`["']? ?:?[=:] ?(?:\[\]byte|(?:new )?(?:secret\w*|string|some|sensitive|buffer\.from|string::from))\(`,
  ),
  link(
    /^\(/,
    String.raw`(?<=(?:(?:set|with|\.)(?:api|access|client|auth|bearer)?_?(?:password|secret|key|token)|credential))\(`,
  ),
  // define('PASSWORD', '…'), env.PASSWORD || '…'
  link(/^["']\s*,/, String.raw`(?<=\(\s?["'][\w.-]{1,80})["'], ?(?:default=)?`),
  link(/\|\||\?|or/, String.raw`["'\])]{0,2} (?:\|\||\?\?|\?:|or) `),
  // <password>…</password>, <key>Password</key><string>…</string>, key="Password" value="…"
  link(
    />/,
    String.raw`(?<=<[\w:.-]{1,80}|(?:name|key)="[\w.-]{1,80})"?(?: [\w:]{1,30}="[^"<>]{0,80}"){0,3}>(?:<!\[CDATA\[|${NEXT_LINE})?`,
    'setting',
  ),
  link(/^</, String.raw`</\w{1,10}>(?:${NEXT_LINE}| *)<(?:string|value)>`, 'setting'),
  // name: PASSWORD, then value: …
  link(
    /value/i,
    String.raw`["']?,?(?:${NEXT_LINE}| {0,4})(?:"?type"?[:=] ?"\w{1,20}",?\s{1,20})?["']?(?:--)?(?:Parameter)?value["']? {0,20}[:= ] ?`,
    'setting',
  ),
  link(/^" \{/, String.raw`" \{[^{}]{0,300}?\b(?:default|value) {0,20}= `),
  // password: |, and a value alone on the next line
  link(/\n/, String.raw`["']? ?[:=](?: [|>][-+]?| \(| \\)?${NEXT_LINE}(?=["']|[^\s:]{1,2000}\r?(?:\n|$))`, 'loose'),
  // | Password | … |
  link(/[|│]/, String.raw`[*\x60]{0,2} {1,40}[|│] {1,40}`, 'loose'),
  // the password for the database is …
  link(
    / (?:is|was|to|as|be) |: /,
    String.raw`\x60?(?: (?:for|of|on|to|I|we) [^\n:=]{1,50}?)?(?:(?: (?:is|was|to|as|should be|will be)(?: now| still| set to)?:?)|:) `,
    'loose',
  ),
  link(/^[ \t]/, String.raw`[ \t]{1,40}(?:(?:->|→|-|—) )?`, 'loose'),
]);

/** Finds values that stand beside a telling name, in any syntax. */
export function findNamedValues(text: string, found: Span[]): void {
  let tableEnd = -1;
  for (let hit = matchAt(NAME_TAIL, text, 0), from = 0; hit; hit = matchAt(NAME_TAIL, text, from)) {
    const name = nameAround(text, hit.index, endOf(hit));
    const secret = name && secretAfter(text, name);
    from = secret ? secret.end : endOf(hit);
    if (secret) found.push({ start: secret.start, end: secret.end, rule: ruleOf(name.telling) });
    else if (name && from > tableEnd && matchAt(CELL_END, text, from)) tableEnd = findInColumns(text, from - 1, found);
  }
}

function isNameCharacter(code: number): boolean {
  const letter = code | 32;
  return (letter >= 97 && letter <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 45 || code === 46;
}

function nameAround(text: string, hit: number, end: number): Name | undefined {
  let start = hit;
  while (hit - start < 60 && isNameCharacter(text.charCodeAt(start - 1))) start--;
  // The letter of an escape, as in \nPASSWORD, is no part of the name.
  if (text[start - 1] === '\\' && start < hit) start++;
  const name = text.slice(start, end);
  // People write "API key" and "seed phrase" with a space.
  const spaced =
    name.length <= 5 && text[start - 1] === ' ' ? /[A-Za-z]+ $/.exec(lineBefore(text, start, 16))?.[0] : '';
  const alone = tellingOf(name);
  const joined = spaced && alone !== 'password' ? tellingOf(spaced + name) : alone;
  const telling = joined === 'key' && alone ? alone : joined;
  return telling && { text: name, start, end, telling };
}

function secretAfter(text: string, name: Name): Value | undefined {
  const assignment = matchAt(ASSIGNMENT, text, name.end);
  const assigned = assignment && readValue(text, endOf(assignment), text[name.start - 1]);
  if (assigned && isSecret(assigned, name, formOfAssigned(text, name, assignment[0], assigned))) return assigned;

  const following = text.slice(name.end, name.end + 70);
  for (const { needs, pattern, unquoted } of links()) {
    const joint = needs.test(following) && matchAt(pattern(), text, name.end);
    const value = joint && readValue(text, endOf(joint), joint[0].endsWith('>') ? '>' : undefined);
    if (!value || (!value.quoted && !unquoted)) continue;
    if (
      isSecret(
        value,
        name,
        unquoted === 'loose' ? formOfLoose(text, name, joint[0], value) : value.quoted ? 'quoted' : 'setting',
      )
    )
      return value;
  }
  return undefined;
}

function isSecret(value: Value, name: Name, form: Form): boolean {
  const echoesName = value.text.length < 40 && name.text.toLowerCase().endsWith(value.text.toLowerCase());
  return !echoesName && isSecretValue(value.text, name.telling, form);
}

function formOfAssigned(text: string, name: Name, joint: string, value: Value): Form {
  const upperCase = name.text === name.text.toUpperCase();
  if (value.quoted) return upperCase && joint === '=' && !/[\s(.[]/.test(value.text) ? 'setting' : 'quoted';
  const before = lineBefore(text, name.start, 80);
  if (joint === '=' && (upperCase || /^-|\./.test(name.text) || /[?&;]$/.test(before))) return 'setting';
  if (!standsAlone(text, before, value)) return 'loose';
  return (upperCase && joint.startsWith(':')) || joint === '=' ? 'setting' : 'line';
}

const LINE_START = lazy(() => new RegExp(String.raw`^${GUTTER}[ \t#;-]*["']?$`));

function standsAlone(text: string, before: string, value: Value): boolean {
  return /^[ \t]*(?:[\r\n#]|$)/.test(text.slice(value.end, value.end + 20)) && LINE_START().test(before);
}

/** With no sign between them, a name and a value are most often two words of a sentence. */
function formOfLoose(text: string, name: Name, joint: string, value: Value): Form {
  if (/^--?[a-z]/i.test(name.text) && joint.trim() === '' && !value.text.startsWith('-')) {
    return value.quoted || joint === ' '
      ? /^[A-Za-z]+$/.test(value.text) && !value.quoted
        ? 'line'
        : 'quoted'
      : 'loose';
  }
  if (value.quoted && name.telling === 'password' && text[value.end] !== '`' && !/\s/.test(value.text)) return 'quoted';
  return 'loose';
}
