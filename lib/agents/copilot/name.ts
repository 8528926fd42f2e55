import { dirname, join } from 'node:path';
import { readText } from '../../support/files.ts';
import { tryParseJson } from '../../support/json.ts';
import { textOf } from '../content.ts';
import { statsOf } from '../jsonl/file.ts';
import type { GivenName } from '../jsonl/format.ts';

/** The name in the `workspace.yaml` beside a transcript. One of several lines is a copy of the first prompt. */
export function nameOf(transcript: string): GivenName | undefined {
  const path = join(dirname(transcript), 'workspace.yaml');
  const stats = statsOf(path);
  const yaml = (stats?.isFile() && readText(path)) || '';
  const value = /^name: +([^|>\s].*)$/m.exec(yaml)?.[1]?.trim();
  if (!stats || !value || value === 'null') return undefined;
  const by = /^user_named: *true/m.test(yaml) ? 'person' : 'agent';
  return { text: unquoted(value), by, at: Math.floor(stats.mtimeMs) };
}

function unquoted(scalar: string): string {
  if (scalar.startsWith("'")) return scalar.slice(1, -1).replaceAll("''", "'");
  return scalar.startsWith('"') ? textOf(tryParseJson(scalar) ?? scalar) : scalar;
}
