import { basename } from 'node:path';
import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import { fieldOf, textOf } from '../content.ts';
import type { FileIdentity } from '../jsonl/format.ts';

const BareHeader = v.pipe(
  v.looseObject({ id: v.string(), timestamp: v.string(), type: v.optional(v.never()) }),
  v.check((header) => 'instructions' in header || 'git' in header || Object.keys(header).length === 2),
);

const BARE_ITEM = /^(?:message|reasoning|\w+_call(?:_output)?)$/;
const CWD = /<cwd>(.+?)<\/cwd>|^Current working directory: (.+)$/m;

/** Until September 2025 a rollout was a header and then the model's raw items, none with an envelope or a time. */
export function enveloped(record: unknown): unknown {
  if (!isObject(record) || 'payload' in record) return record;
  const { timestamp } = record;
  if (v.is(BareHeader, record)) return { timestamp, type: 'session_meta', payload: record };
  return BARE_ITEM.test(fieldOf(record, 'type') ?? '') ? { timestamp, type: 'response_item', payload: record } : record;
}

/** The directory that Codex told the model about, which is all that the oldest rollouts say of it. */
export function announcedCwd(payload: unknown): string | undefined {
  if (!isObject(payload) || payload.role !== 'user') return undefined;
  const text = textOf(payload.content);
  const start = text.indexOf('<environment_context>');
  const [, tagged, plain] = (start < 0 ? undefined : CWD.exec(text.slice(start, start + 8192))) ?? [];
  return (tagged ?? plain)?.trim();
}

export function cwdIn(lines: readonly unknown[]): string | undefined {
  const payloads = lines.filter(isObject).map(({ payload }) => payload);
  return payloads.map((payload) => fieldOf(payload, 'cwd') ?? announcedCwd(payload)).find(Boolean);
}

/** A rollout that has lost its header is still named after its thread. */
export function headless(path: string, lines: readonly unknown[]): FileIdentity | undefined {
  if (!lines.some((line) => isObject(line) && line.type === 'response_item')) return undefined;
  const name = basename(path, '.jsonl');
  return { sessionId: /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.exec(name)?.[0] ?? name, cwd: cwdIn(lines) };
}
