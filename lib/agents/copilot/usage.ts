import * as v from 'valibot';
import type { Tokens } from '../../model/event.ts';
import { NO_TOKENS } from '../../model/tokens.ts';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { withCacheApart } from '../cached-tokens.ts';
import { fieldOf } from '../content.ts';
import { lenient, someNumber, someText, tryParse } from '../payload.ts';

// Newer versions record each model call. Older ones give each reply's output tokens, and totals for each model when
// they exit. For those, each run of the CLI has one event for each model, which replies raise and the exit completes.

/** What one model has used. `credits` are billionths of an AI credit. */
type Spent = Tokens & { calls: number; credits: number };

export type UsageMemory = {
  session?: string;
  hasUsageRecords?: boolean;
  /** A usage record has come since the latest compaction began. */
  isCompactionCounted?: boolean;
  /** The record with which the present run began. */
  run?: string;
  /** By model, what the present run is known to have used. */
  spent?: [model: string, spent: Spent][];
  /** By model, the totals of the latest exit. */
  totals?: [model: string, spent: Spent][];
  /** The session's credits as last reported. */
  credits?: number;
};

const NOTHING: Spent = { ...NO_TOKENS, calls: 0, credits: 0 };
const FIELDS = ['input', 'output', 'cache_read', 'cache_write', 'calls', 'credits'] as const;
/** An AI credit is a cent. */
const CREDITS_PER_DOLLAR = 1e11;

const Usage = v.object({
  model: someText,
  inputTokens: v.number(),
  outputTokens: v.number(),
  cacheReadTokens: someNumber,
  cacheWriteTokens: someNumber,
  copilotUsage: lenient(v.object({ totalNanoAiu: v.number() })),
});
type Usage = v.InferOutput<typeof Usage>;

const Metrics = v.object({
  usage: Usage,
  requests: lenient(v.object({ count: v.number() })),
  totalNanoAiu: someNumber,
});

/** `model` is the one in use. */
export function usageDrafts(
  type: string,
  id: string,
  data: Record<string, unknown>,
  model: string,
  memory: UsageMemory,
): Draft[] {
  if (type === 'session.usage_record') {
    memory.hasUsageRecords = memory.isCompactionCounted = true;
    return callDrafts(id, data.usage);
  }
  if (type === 'session.compaction_start') memory.isCompactionCounted = false;
  if (type === 'session.compaction_complete' && !memory.isCompactionCounted) {
    // The totals leave out a compaction's tokens, but not its credits.
    const drafts = callDrafts(id, data.compactionTokensUsed);
    return memory.hasUsageRecords ? drafts : drafts.map((draft) => ({ ...draft, cost_usd: draft.cost_usd && 0 }));
  }
  if (memory.hasUsageRecords) return [];
  if (type === 'session.start' || type === 'session.resume' || isRewind(type, data)) startRun(id, memory);
  if (type === 'session.shutdown') return exitDrafts(id, data.modelMetrics, memory);
  if (type === 'assistant.message' && typeof data.outputTokens === 'number')
    return raise(model, { output: data.outputTokens, calls: 1 }, memory);
  if (type !== 'session.usage_checkpoint' || typeof data.totalNanoAiu !== 'number') return [];
  const { credits: before = 0 } = memory;
  memory.credits = data.totalNanoAiu;
  return raise(model, { credits: memory.credits - (memory.credits < before ? 0 : before) }, memory);
}

/** A rewind cuts the file, and the totals start again. */
export function isRewind(type: string, data: unknown): boolean {
  return type === 'session.info' && fieldOf(data, 'infoType') === 'rewind';
}

function startRun(id: string, memory: UsageMemory): void {
  memory.run = id;
  memory.spent = [];
}

function raise(model: string, more: Partial<Spent>, memory: UsageMemory): Draft[] {
  const all = new Map(memory.spent);
  const spent = combine(all.get(model) ?? NOTHING, { ...NOTHING, ...more }, 1);
  memory.spent = [...all.set(model, spent)];
  return [runDraft(model, spent, memory)];
}

function exitDrafts(id: string, metrics: unknown, memory: UsageMemory): Draft[] {
  const totals = new Map(Object.entries(isObject(metrics) ? metrics : {}).flatMap(totalOf));
  if (totals.size === 0) return [];
  const before = new Map(carriesOn(totals, memory) ? memory.totals : []);
  const drafts = [...totals].flatMap(([model, total]) => {
    const spent = combine(total, before.get(model) ?? NOTHING, -1);
    // The first reader kept one event for all runs.
    const former = { id: `usage:${memory.session}:${model}`, kind: 'retracted' };
    return FIELDS.some((name) => spent[name] > 0) ? [former, runDraft(model, spent, memory)] : [former];
  });
  memory.totals = [...totals];
  startRun(id, memory);
  return drafts;
}

function totalOf([model, reported]: [string, unknown]): [string, Spent][] {
  const metrics = tryParse(Metrics, reported);
  if (!metrics) return [];
  const { usage, requests, totalNanoAiu: credits = 0 } = metrics;
  return [[model, { ...tokensOf(usage), calls: requests?.count ?? 0, credits }]];
}

/** Some versions carry their totals over a resume and some start again. The run's own replies tell which fits. */
function carriesOn(totals: ReadonlyMap<string, Spent>, { totals: before = [], spent = [] }: UsageMemory): boolean {
  const hasFallen = ([model, earlier]: [string, Spent]): boolean =>
    FIELDS.some((name) => (totals.get(model)?.[name] ?? 0) < earlier[name]);
  if (before.some(hasFallen)) return false;
  const output = (all: Iterable<[string, Spent]>): number => [...all].reduce((sum, [, one]) => sum + one.output, 0);
  const unexplained = output(totals) - output(spent);
  return Math.abs(unexplained - output(before)) <= Math.abs(unexplained);
}

function combine(a: Spent, b: Spent, sign: 1 | -1): Spent {
  const result = { ...a };
  for (const name of FIELDS) result[name] += sign * b[name];
  return result;
}

function runDraft(model: string, { calls, credits, ...tokens }: Spent, { run }: UsageMemory): Draft {
  const counts = { calls: Math.max(1, calls), cost_usd: dollarsOf(credits) };
  return { id: `usage:${run}:${model}`, kind: 'usage', model: model || undefined, tokens, ...counts };
}

function callDrafts(id: string, reported: unknown): Draft[] {
  const usage = tryParse(Usage, reported);
  if (!usage) return [];
  const cost_usd = dollarsOf(usage.copilotUsage?.totalNanoAiu ?? 0);
  return [{ id: `usage:${id}`, kind: 'usage', model: usage.model, tokens: tokensOf(usage), cost_usd }];
}

function dollarsOf(credits: number): number | undefined {
  return credits > 0 ? credits / CREDITS_PER_DOLLAR : undefined;
}

function tokensOf({ inputTokens: input, outputTokens: output, cacheReadTokens, cacheWriteTokens }: Usage): Tokens {
  return withCacheApart({ input, output, cache_read: cacheReadTokens, cache_write: cacheWriteTokens });
}
