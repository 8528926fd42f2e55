import { createHash } from 'node:crypto';
import { calcPrice } from '@pydantic/genai-prices';
import { version } from '../../../package.json';
import { groupBy } from '../../support/collections.ts';
import type { Signed } from './evidence-finder.ts';
import { isNullId } from './commit-reader.ts';
import type { ChangedLine } from './match/state.ts';
import type { Explanation } from './why.ts';

// The record of the Agent Trace specification: https://github.com/cursor/agent-trace

const SPEC_VERSION = '0.1.0';
const MAX_MODEL_ID_LENGTH = 250;

interface Range {
  readonly start_line: number;
  end_line: number;
}

interface Conversation {
  readonly url: string;
  readonly contributor: { readonly type: 'ai'; readonly model_id?: string };
  readonly ranges: readonly Range[];
  readonly related: readonly { readonly type: string; readonly url: string }[];
}

export interface TraceRecord {
  readonly version: string;
  readonly id: string;
  readonly timestamp: string;
  readonly vcs?: { readonly type: 'git'; readonly revision: string };
  readonly tool: { readonly name: string; readonly version: string };
  readonly files: readonly { readonly path: string; readonly conversations: readonly Conversation[] }[];
}

/** The same finding always gives the same record. Lines with no session are left out: no one knows who wrote them. */
export function traceRecordOf({ commit, files }: Explanation): TraceRecord {
  const attributed = files
    .map(({ path, lines }) => ({ path, conversations: conversationsOf(lines) }))
    .filter(({ conversations }) => conversations.length > 0);
  return {
    version: SPEC_VERSION,
    id: uuidOf(JSON.stringify([commit.oid, attributed])),
    timestamp: new Date(commit.committedAt).toISOString(),
    ...(!isNullId(commit.oid) && { vcs: { type: 'git', revision: commit.oid } }),
    tool: { name: 'libra', version },
    files: attributed,
  };
}

function conversationsOf(lines: readonly ChangedLine[]): Conversation[] {
  const written = lines.flatMap(({ number, writer }) => (writer ? { number, writer } : []));
  const groups = groupBy(written, ({ writer }) => `${urlOf(writer)} ${writer.model}`);
  return [...groups.values()].flatMap((own) => {
    const writer = own[0]?.writer;
    if (!writer) return [];
    const turns = new Set(own.map((line) => line.writer.turn));
    return {
      url: urlOf(writer),
      contributor: { type: 'ai', ...(writer.model && { model_id: modelIdOf(writer.model) }) },
      ranges: rangesOf(own.map(({ number }) => number)),
      related: Array.from(turns, (turn) => ({ type: 'prompt', url: `${urlOf(writer)}#turn-${turn}` })),
    };
  });
}

function rangesOf(numbers: readonly number[]): Range[] {
  const ranges: Range[] = [];
  for (const number of numbers) {
    const last = ranges.at(-1);
    if (last?.end_line === number - 1) last.end_line = number;
    else ranges.push({ start_line: number, end_line: number });
  }
  return ranges;
}

function urlOf({ session }: Signed): string {
  return `libra:session/${session.agent}/${encodeURIComponent(session.id)}`;
}

/** `provider/model`, where the provider is known. */
function modelIdOf(model: string): string {
  const provider = model.includes('/') ? undefined : calcPrice({}, model)?.provider.id;
  return (provider ? `${provider}/${model}` : model).slice(0, MAX_MODEL_ID_LENGTH);
}

/** A name-based UUID. */
function uuidOf(name: string): string {
  const hex = createHash('sha1').update(name).digest('hex');
  return [hex.slice(0, 8), hex.slice(8, 12), `5${hex.slice(13, 16)}`, `8${hex.slice(17, 20)}`, hex.slice(20, 32)].join(
    '-',
  );
}
