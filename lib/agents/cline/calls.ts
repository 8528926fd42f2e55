import type { ToolCall } from '../../model/event.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import { quoteWord } from '../../text/quoting.ts';
import { fieldOf, textOf } from '../content.ts';

type Result = Pick<ToolCall, 'output' | 'failed' | 'exit_code'>;

/**
 * Cline takes several commands, or several files to read, in one call, and gives a result for each. Each is stored as a
 * call of its own, so that it has its own guard and exit code. Models spell these lists in many ways.
 */
export function callsOf(id: string, name: string, input: unknown): ToolCall[] {
  const inputs =
    name === 'run_commands'
      ? itemsIn(input, 'commands').map((item) => ({ commands: [commandOf(item)] }))
      : name === 'read_files'
        ? itemsIn(input, 'files', 'file_paths', 'paths').map((item) => ({ files: [fileOf(item)] }))
        : [];
  return (inputs.length > 0 ? inputs : [input]).map((one, index) => ({ id: partId(id, index), name, input: one }));
}

export function partId(id: string, index: number): string {
  return index === 0 ? id : `${id}+${index}`;
}

function itemsIn(input: unknown, ...fields: readonly string[]): unknown[] {
  const listed = (isObject(input) ? fields.map((field) => input[field]).find(Boolean) : undefined) ?? input;
  const parsed = typeof listed === 'string' ? tryParseJson(listed) : undefined;
  return Array.isArray(parsed) ? parsed : [listed].flat();
}

function commandOf(item: unknown): string {
  const args = isObject(item) && Array.isArray(item.args) ? item.args : [];
  return [fieldOf(item, 'command', 'cmd') ?? textOf(item), ...args.map((arg) => quoteWord(textOf(arg)))].join(' ');
}

function fileOf(item: unknown): object {
  const { start_line, end_line } = isObject(item) ? item : {};
  return { path: fieldOf(item, 'path', 'file_path', 'filePath') ?? textOf(item), start_line, end_line };
}

/** The results of the `count` calls that `callsOf` made of one. Output that cannot be shared out is left out. */
export function resultsOf(output: unknown, count: number, error: string | undefined): Result[] {
  const parts = [(typeof output === 'string' && /^[[{]/.test(output) && tryParseJson(output)) || output].flat();
  return Array.from({ length: count }, (_, index) => {
    if (error !== undefined) return { output: error, failed: true };
    return joined(count === 1 ? parts : parts.length === count ? [parts[index]] : []);
  });
}

function joined(parts: readonly unknown[]): Result {
  const outcomes = parts.map((part) => (isObject(part) && 'success' in part ? part : { result: part }));
  const failure = outcomes.find((outcome) => 'success' in outcome && outcome.success === false);
  const code = /^Command exited with code (\d+)/.exec(fieldOf(failure, 'error') ?? '')?.[1];
  return {
    output: outcomes.map((one) => textOf(one.result) || (fieldOf(one, 'error') ?? '')).join('\n'),
    failed: failure && true,
    exit_code: code === undefined ? undefined : Number(code),
  };
}
