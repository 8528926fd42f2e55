import type { LibraError } from '../model/errors.ts';
import { printableJson } from '../support/json.ts';
import { printable } from '../text/printable.ts';

export function formatResult(command: string, data: unknown): string {
  return `${printableJson({ ok: true, command, data })}\n`;
}

export function formatError({ code, message, hints }: LibraError, json: boolean): string {
  if (json) return `${printableJson({ ok: false, error_code: code, message, hints })}\n`;
  return printable([`error: ${message}`, ...hints.map((hint) => `hint: ${hint}`), ''].join('\n'));
}
