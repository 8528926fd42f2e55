import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { readText } from '../../support/files.ts';
import { tryParseJson } from '../../support/json.ts';
import { statsOf } from '../jsonl/file.ts';
import type { GivenName } from '../jsonl/format.ts';
import { lenient, someText, tryParse } from '../payload.ts';

const Manifest = v.object({
  cwd: someText,
  prompt: someText,
  metadata: lenient(
    v.object({
      title: someText,
      git: lenient(v.object({ branch: someText })),
      fork: lenient(v.object({ forkedFromSessionId: someText })),
    }),
  ),
});
type Manifest = v.InferOutput<typeof Manifest> & { readonly modifiedAt: number };

/** What Cline keeps about a session beside its messages. */
export function manifestOf(messages: string, sessionId: string): Manifest | undefined {
  const path = join(dirname(messages), `${sessionId}.json`);
  const stats = statsOf(path);
  const manifest = stats?.isFile() ? tryParse(Manifest, tryParseJson(readText(path))) : undefined;
  return stats && manifest && { ...manifest, modifiedAt: Math.floor(stats.mtimeMs) };
}

/** Until a person names a session, its title is the start of its first prompt. */
export function nameOf(messages: string, sessionId: string): GivenName | undefined {
  const { metadata, prompt, modifiedAt = 0 } = manifestOf(messages, sessionId) ?? {};
  const text = metadata?.title;
  return text && prompt && !prompt.includes(text) ? { text, by: 'person', at: modifiedAt } : undefined;
}
