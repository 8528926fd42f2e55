import * as v from 'valibot';
import type { ToolCall } from '../../model/event.ts';
import { totalTokens } from '../../model/tokens.ts';
import type { Draft } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import { anything, lenient, someFlag, someNumber, someText } from '../payload.ts';
import { said } from '../said.ts';

export const Usage = v.object({
  input: someNumber,
  output: someNumber,
  cacheRead: someNumber,
  cacheWrite: someNumber,
  cacheWrite1h: someNumber,
  cost: lenient(v.object({ total: someNumber })),
});

/** A message of any role, as the transcript and the extension's events both have it. */
export const Message = v.object({
  role: v.string(),
  content: anything,
  timestamp: someNumber,
  model: someText,
  responseModel: someText,
  usage: lenient(Usage),
  stopReason: someText,
  errorMessage: someText,
  toolCallId: someText,
  toolName: someText,
  isError: someFlag,
  nestedCalls: lenient(v.object({ calls: v.array(v.unknown()) })),
  command: someText,
  output: someText,
  exitCode: someNumber,
  excludeFromContext: someFlag,
  display: someFlag,
});
export type Message = v.InferOutput<typeof Message>;

const SKILL = /^<skill name="([^"]+)" location="[^"]*">\n[^]*?\n<\/skill>\s*/;
const ATTACHED_FILE = /<file name="([^"\n]+)">[^]*?<\/file>\n?/gy;
const EXIT_LINE = /Command exited with code (-?\d+)$/;

/** A prompt as it was typed. Pi puts the whole of a skill, or of each file given as `@path`, at its start. */
export function promptOf({ content }: Message): string {
  const text = textOf(content).replace(SKILL, '/skill:$1 ');
  return text.replaceAll(ATTACHED_FILE, '@$1 ').trim();
}

export function resultOf(content: unknown, isError: boolean | undefined): Omit<ToolCall, 'id'> {
  const output = textOf(content);
  const [line, code] = (isError && EXIT_LINE.exec(output.slice(-50))) || [];
  if (line === undefined) return { output, failed: isError || undefined };
  return { output: output.slice(0, -line.length).trimEnd(), exit_code: Number(code), failed: true };
}

export function blocksOf({ content }: Message): unknown[] {
  return Array.isArray(content) ? content : [{ type: 'text', text: content }];
}

/** What one block of the model's message says or thinks. */
export function saidIn(block: unknown, place: string, { stopReason }: Message): Draft[] {
  const text = fieldOf(block, 'text', 'thinking');
  if (fieldOf(block, 'type') === 'thinking') return said('reasoning', place, text);
  return said('reply', place, text).map((draft) => ({ ...draft, final: stopReason === 'stop' || undefined }));
}

/** A call that failed or was interrupted reports zeros, and so does the cost of a model that Pi has no price for. */
export function usageDrafts(usage: v.InferOutput<typeof Usage> | undefined, place: string, subagent?: string): Draft[] {
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0, cacheWrite1h, cost } = usage ?? {};
  const tokens = { input, output, cache_read: cacheRead, cache_write: cacheWrite };
  const amounts = { tokens, cache_write_1h: cacheWrite1h || undefined, cost_usd: cost?.total || undefined };
  return totalTokens(tokens) > 0 ? [{ id: `usage:${place}`, kind: 'usage', subagent, ...amounts }] : [];
}
