import { GUTTER, lazy, lineBefore } from '../matching.ts';
import type { Unquoted } from '../rules/links.ts';
import type { SecretKind } from '../rules/names.ts';
import type { Form } from '../rules/values.ts';
import type { Context, Value } from './read-value.ts';

/** A name in a text that suggests a secret. */
export interface Name {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly kind: SecretKind;
}

const lineStart = lazy(() => new RegExp(String.raw`^${GUTTER}[ \t#;-]*["']?$`));

/** Without a sign after it, "pass" is a verb. */
export function isVerb(name: Name): boolean {
  return name.text.toLowerCase() === 'pass';
}

export function contextOf(text: string, name: Name): Context {
  const before = text[name.start - 1];
  if (before === '?' || before === '&') return 'query';
  if (before === ';') return 'connection';
  return name.text === name.text.toUpperCase() || !/^\]?=/.test(text.slice(name.end, name.end + 2))
    ? 'variable'
    : 'other';
}

export function formOfAssigned(text: string, name: Name, joint: string, value: Value): Form {
  const isUpperCase = name.text === name.text.toUpperCase();
  const isTight = joint === '=' || joint === ']=';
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

export function formOfLinked(text: string, name: Name, unquoted: Unquoted, value: Value): Form | undefined {
  const after = text.slice(value.end, value.end + 80);
  // In f('password', 'salt'), the first is as likely a value as a name.
  if (name.text === 'password' && text.startsWith(',', name.end + 1) && text[name.start - 1] !== '#') return 'loose';
  if (unquoted === 'never') return value.quoted ? 'quoted' : undefined;
  if (unquoted === 'setting') return value.quoted ? 'quoted' : 'setting';
  if (unquoted === 'element')
    return value.text[0] !== '<' && /^[\s\d→+-]*(?:<\/|\]\]>)|\n.*<\//.test(after) ? 'setting' : undefined;
  if (unquoted === 'spaced' && name.text.startsWith('-')) {
    if (value.text.startsWith('-') || value.start - name.end > 2) return undefined;
    return !value.quoted && /^[A-Za-z]+$/.test(value.text) ? 'line' : 'quoted';
  }
  // From here on, the name and the value are most often two words of a sentence.
  const isSetting = name.text === name.text.toUpperCase();
  // The last part of a path is a file.
  if (text[name.start - 1] === '/' && !isSetting) return undefined;
  if (unquoted === 'spaced' && !value.quoted && isDirective(text, name, value)) return 'line';
  if (unquoted === 'spaced' && !isSetting && (name.kind === 'key' || name.kind === 'hint')) return undefined;
  if (value.quoted && name.kind === 'password' && !after.startsWith('`') && !/\s/.test(value.text)) return 'quoted';
  return unquoted === 'told' && /^(?:[.,;!`]|\s*$|\s*\n| -| and )/.test(after) ? 'told' : 'loose';
}

/** As in "password …" alone on a line of a settings file, or at the end of a command. */
function isDirective(text: string, name: Name, value: Value): boolean {
  if (name.kind !== 'password' || !/^(?:\r?\n|;|$)/.test(text.slice(value.end, value.end + 2))) return false;
  const before = lineBefore(text, name.start, 80);
  return (
    (lineStart().test(before) && name.text[0] !== 'P') ||
    /\b(?:wifi|user(?:name)?|login|set|config) (?:\S+ ){1,2}$/.test(before)
  );
}
