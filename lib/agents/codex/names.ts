import { join } from 'node:path';
import * as v from 'valibot';
import { withContent } from '../jsonl/content.ts';
import { versionOfFile } from '../jsonl/file.ts';
import type { GivenName } from '../jsonl/format.ts';
import { readLines } from '../jsonl/lines.ts';
import { someText, tryParse } from '../payload.ts';

const Naming = v.object({ id: v.string(), thread_name: v.string(), updated_at: someText });

/** One file names all threads, so it is read once for as long as it stays the same. */
let cached: { readonly version: string; readonly names: Map<string, GivenName> } | undefined;

/** The latest name of a thread, from the index beside the folder of rollouts. */
export function nameOf(rollout: string, thread: string): GivenName | undefined {
  const home = /^(.*)[\\/](?:archived_)?sessions[\\/]/s.exec(rollout)?.[1];
  if (home === undefined || !rollout.includes(thread)) return undefined;
  const path = join(home, 'session_index.jsonl');
  const version = `${path} ${versionOfFile(path)}`;
  if (cached?.version !== version) cached = { version, names: namesIn(path) };
  return cached.names.get(thread);
}

function namesIn(path: string): Map<string, GivenName> {
  const names = new Map<string, GivenName>();
  withContent(path, (content) => {
    for (const { record, end } of readLines(content, 0)) {
      const { id, thread_name: text, updated_at = '' } = tryParse(Naming, record) ?? {};
      // Codex does not say who gave a name, and the latest holds either way.
      if (id && text) names.set(id, { text, by: 'person', at: Date.parse(updated_at) || end });
    }
  });
  return names;
}
