import type { ToolCall } from '../../model/event.ts';
import { imageMarker } from '../../redact/content.ts';
import { isObject } from '../../support/json.ts';
import { fieldOf, textOf } from '../content.ts';
import { SHELL } from './tools.ts';

/** What Qwen Code adds to a prompt: the files that it mentions as `@path`, reminders, and other hooks' context. */
const ADDITIONS =
  /\n?--- Content from referenced files ---[^]*|<(system-reminder|qwen:user-prompt-submit-context)>(?:(?!<\1>)[^])*?<\/\1>/g;

const SHELL_HEAD = /^Directory: .*\nOutput: /m;
const SHELL_TAIL = /^\nError: (.*)\nExit Code: (.*)\nSignal: /;

export function withoutAdditions(prompt: string): string {
  return prompt.replaceAll(ADDITIONS, '').trim();
}

/** The text of a tool's result: a string, one part or several. */
export function textOfParts(parts: unknown): string {
  const textIn = (part: unknown): string => {
    const data = isObject(part) ? part.inlineData : undefined;
    return data ? imageMarker(fieldOf(data, 'data') ?? '', fieldOf(data, 'mimeType')) : textOf([part]);
  };
  return [parts].flat().map(textIn).join('\n');
}

/** A command's result repeats the command, and has its output between lines of status. */
export function resultOf(name: string | undefined, text: string, isError: boolean): Omit<ToolCall, 'id'> {
  const head = name === SHELL ? SHELL_HEAD.exec(text) : null;
  if (!head) return { output: text, failed: isError || undefined };
  const rest = text.slice(head.index + head[0].length);
  const end = rest.lastIndexOf('\nError: ');
  const [tail, error = '(none)', code] = (end >= 0 && SHELL_TAIL.exec(rest.slice(end))) || [];
  const output = [tail ? rest.slice(0, end) : rest, error].filter((part) => part !== '(none)' && part !== '(empty)');
  const exit_code = Number.isInteger(Number(code)) ? Number(code) : undefined;
  return { output: output.join('\n'), exit_code, failed: isError || Boolean(exit_code) || undefined };
}
