import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { hasCode, LibraError, messageOf } from '../model/errors.ts';
import { readText } from '../support/files.ts';
import { isObject, tryParseJson } from '../support/json.ts';
import { asPlainJson } from '../text/json-comments.ts';
import { isMistakeFor } from './mistakes.ts';

export const SETTINGS_FILE = '.libra.json';

export interface RedactionSettings {
  /** More shapes of secret, as regular expressions. One with a group named `secret` removes only that group. */
  readonly patterns: readonly string[];
  /** Values that look like secrets and are not. */
  readonly allow: readonly string[];
  /** Patterns, as in .gitignore, of files whose content is never stored. */
  readonly neverRecord: readonly string[];
  /** Patterns of files whose content is stored although they are outside the repository, or git ignores them. */
  readonly alwaysRecord: readonly string[];
}

/** In US dollars for a million tokens. Cached tokens cost as much as other input unless they have a price. */
export interface Price {
  readonly input: number;
  readonly output: number;
  readonly cache_read?: number;
  readonly cache_write?: number;
}

/** By the model's name. */
export type Prices = ReadonlyMap<string, Price>;

export interface Settings {
  readonly redaction: RedactionSettings;
  /** The git remote that traces go to and come from. */
  readonly remote?: string;
  readonly prices?: Prices;
  /** The keys that this release does not know, and passes over. */
  readonly ignored?: readonly string[];
}

export const DEFAULTS: Settings = { redaction: { patterns: [], allow: [], neverRecord: [], alwaysRecord: [] } };

/** What the file at the root of `workTree` says, or the defaults. To redact, use `rulesInForce`. */
export function readSettings(workTree: string | undefined): Settings {
  if (workTree === undefined) return DEFAULTS;
  const path = join(workTree, SETTINGS_FILE);
  // `existsSync` costs a hook less than a read that throws.
  return existsSync(path) ? parseSettings(readText(path) ?? '', path) : DEFAULTS;
}

/** `path` names the file in an error. */
export function parseSettings(content: string, path: string): Settings {
  // `trim` also removes a byte order mark.
  const text = content.trim();
  if (!text) return DEFAULTS;
  const schema = settingsSchema();
  const written = tryParseJson(text) ?? parseWithComments(text, path);
  const [value, ignored] = withoutLaterKeys(written, Object.keys(schema.pipe[1].entries));
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return { ...result.output, ignored };
  const [issue] = result.issues;
  throw brokenSettings(path, `${v.getDotPath(issue) ?? 'the file'} ${issue.message}`);
}

/** Undefined if `read` meets broken settings. */
export function unlessBroken<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'bad-settings')) return undefined;
    throw error;
  }
}

/** Built on demand, since most repositories have no settings. A misspelt key is refused: it would protect nothing. */
function settingsSchema() {
  const text = v.pipe(v.string('must be a string'), v.nonEmpty('must not be empty'));
  const listOf = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item, 'must be a list'), []);
  const objectWith = <Entries extends v.ObjectEntries>(entries: Entries) =>
    v.pipe(
      v.custom<object>((value) => !Array.isArray(value), 'must be an object'),
      v.strictObject(entries, ({ expected }) =>
        expected === 'never'
          ? `is not one of ${Object.keys(entries).join(', ')}`
          : expected.startsWith('"')
            ? 'is missing'
            : 'must be an object',
      ),
    );
  const pattern = v.pipe(
    text,
    v.rawCheck(({ dataset, addIssue }) => {
      try {
        if (dataset.typed) RegExp(dataset.value);
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        addIssue({ message: `is not a JavaScript regular expression (${messageOf(error).split(': ').at(-1)})` });
      }
    }),
  );
  const redaction = objectWith({
    patterns: listOf(pattern),
    allow: listOf(text),
    neverRecord: listOf(text),
    alwaysRecord: listOf(text),
  });
  const rate = v.pipe(
    v.number('must be a number'),
    v.finite('must be a number'),
    v.minValue(0, 'must not be negative'),
  );
  const price = objectWith({ input: rate, output: rate, cache_read: v.optional(rate), cache_write: v.optional(rate) });
  const prices = v.pipe(
    v.record(v.string(), price, 'must be an object'),
    v.transform((byModel) => new Map(Object.entries(byModel))),
  );
  return objectWith({ redaction: v.optional(redaction, {}), remote: v.optional(text), prices: v.optional(prices) });
}

/**
 * Sets aside the top-level keys that may be a later release's. One that looks like a mistake stays in, to be refused,
 * and so does any key under `redaction`, where it may ask for protection that this release cannot give.
 */
function withoutLaterKeys(value: unknown, keys: readonly string[]): [known: unknown, ignored: string[]] {
  if (!isObject(value)) return [value, []];
  const rules = Object.keys(DEFAULTS.redaction);
  const ignored = Object.keys(value).filter((key) => {
    const holdsRules = isObject(value[key]) && Object.keys(value[key]).some((inner) => rules.includes(inner));
    return !holdsRules && ![...keys, ...rules].some((known) => isMistakeFor(known, key));
  });
  return [Object.fromEntries(Object.entries(value).filter(([key]) => !ignored.includes(key))), ignored];
}

function parseWithComments(text: string, path: string): unknown {
  const plain = asPlainJson(text);
  try {
    return plain.trim() === '' ? {} : JSON.parse(plain);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The parser's own message may quote the file, and this one goes to the error log.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const place = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw brokenSettings(path, `it is not valid JSON${place}`);
  }
}

function brokenSettings(path: string, problem: string): LibraError {
  return new LibraError('bad-settings', `cannot use ${path}: ${problem}`, {
    hint: [
      'Mend or remove the file; no content is recorded until then.',
      'Its form is {"redaction": {"patterns": [], "allow": [], "neverRecord": []}, "remote": "origin"}, all optional.',
    ],
  });
}
