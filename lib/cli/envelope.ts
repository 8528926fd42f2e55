import type { LibraError } from '../model/errors.ts';
import { isObject, printableJson } from '../support/json.ts';
import { concatenated, LongText } from '../support/long-text.ts';
import { printable } from '../text/printable.ts';

/** With no final newline. The items of the data's lists are written one at a time. */
export function formatResult(command: string, data: unknown): LongText {
  return concatenated(
    `{"ok":true,"command":${printableJson(command)},"data":`,
    isObject(data) ? fieldsOf(data) : printableJson(data),
    '}',
  );
}

function fieldsOf(data: object): LongText {
  const fields = Object.entries(data).filter(([, value]) => value !== undefined);
  const texts = fields.flatMap(([name, value], index) => [
    `${index > 0 ? ',' : ''}${printableJson(name)}:`,
    ...(Array.isArray(value)
      ? ['[', LongText.of(value, (item) => printableJson(item ?? null), ','), ']']
      : [printableJson(value)]),
  ]);
  return concatenated('{', ...texts, '}');
}

export function formatError({ code, message, hints }: LibraError, json: boolean): string {
  if (json) return `${printableJson({ ok: false, error_code: code, message, hints })}\n`;
  return printable([`error: ${message}`, ...hints.map((hint) => `hint: ${hint}`), ''].join('\n'));
}
