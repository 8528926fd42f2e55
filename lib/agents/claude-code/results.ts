import type { ToolCall } from '../../model/event.ts';
import { isObject } from '../../support/json.ts';
import { fieldOf, textOf } from '../content.ts';
import { resultText } from './tools.ts';

/** The text of a tool's structured result, as the hook and the transcript both carry it; undefined if it has none. */
export function outputOf(result: unknown): string | undefined {
  if (!isObject(result)) return undefined;
  if (result.status === 'async_launched') return 'Started in the background.';
  if ('retrieval_status' in result) return fieldOf(result.task, 'result', 'output') || fieldOf(result.task, 'status');
  const text = resultText(result);
  if (text === undefined || result.persistedOutputPath === undefined) return text;
  const size = typeof result.persistedOutputSize === 'number' ? ` of ${result.persistedOutputSize} bytes` : '';
  return `${text}\n[cut: this is only the start of an output${size}]`;
}

/** A tool's result as the model saw it, less the reminders after it and the line numbers of a file that it read. */
export function withoutFraming(result: string): string {
  const end = result.trimEnd().endsWith('</system-reminder>') ? result.lastIndexOf('<system-reminder>') : -1;
  const text = end < 0 ? result : result.slice(0, end).trimEnd();
  return /^ *\d+→|^ *1\t.*\n *2\t/.test(text) ? text.replaceAll(/^ *\d+[→\t]/gm, '') : text;
}

/** The result of a tool that the provider ran. Much of one can be encrypted, and only its readable parts are kept. */
export function serverResult(id: string, content: unknown): ToolCall {
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  const output = parts.map((part) => fieldOf(part, 'text', 'stdout', 'url', 'error_code', 'type') ?? textOf(part));
  return { id, output: output.join('\n'), failed: fieldOf(content, 'error_code') === undefined ? undefined : true };
}
