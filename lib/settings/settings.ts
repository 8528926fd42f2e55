import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { LibraError, messageOf } from '../model/errors.ts';
import { readText } from '../support/files.ts';

export const SETTINGS_FILE = '.libra.json';

export interface RedactionSettings {
  /** More shapes of secret. A pattern with a group named `secret` removes only that group. */
  readonly patterns: readonly RegExp[];
  /** Values that look like secrets and are not. */
  readonly allow: readonly string[];
  /** Patterns, as in .gitignore, of files whose content is never stored. */
  readonly neverRecord: readonly string[];
}

export interface Settings {
  readonly redaction: RedactionSettings;
  /** The git remote that traces go to and come from. */
  readonly remote?: string;
}

const DEFAULTS: Settings = { redaction: { patterns: [], allow: [], neverRecord: [] } };

/** The committed settings at the root of `workTree`, or the defaults if there are none. */
export function readSettings(workTree: string | undefined): Settings {
  if (workTree === undefined) return DEFAULTS;
  const path = join(workTree, SETTINGS_FILE);
  // `existsSync` costs a hook less than a read that throws. `trim` also removes a byte order mark.
  const text = existsSync(path) && readText(path)?.trim();
  if (!text) return DEFAULTS;
  const result = v.safeParse(settingsSchema(), parseJson(text, path), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw brokenSettings(path, `${v.getDotPath(issue) ?? 'the file'} ${issue.message}`);
}

/** Built on demand, since most repositories have no settings. A misspelt key is refused: it would protect nothing. */
function settingsSchema() {
  const text = v.pipe(v.string('must be a string'), v.nonEmpty('must not be empty'));
  const listOf = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item, 'must be a list'), []);
  const objectWith = <Entries extends v.ObjectEntries>(entries: Entries) =>
    v.pipe(
      v.custom<object>((value) => !Array.isArray(value), 'must be an object'),
      v.strictObject(entries, ({ expected }) =>
        expected === 'never' ? `is not one of ${Object.keys(entries).join(', ')}` : 'must be an object',
      ),
    );
  const pattern = v.pipe(
    text,
    v.rawTransform(({ dataset, addIssue, NEVER }) => {
      try {
        return new RegExp(dataset.value, 'dgm');
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        addIssue({ message: `is not a JavaScript regular expression (${messageOf(error).split(': ').at(-1)})` });
        return NEVER;
      }
    }),
  );
  const redaction = objectWith({ patterns: listOf(pattern), allow: listOf(text), neverRecord: listOf(text) });
  return objectWith({ redaction: v.optional(redaction, {}), remote: v.optional(text) });
}

function parseJson(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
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
