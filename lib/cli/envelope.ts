import type { LibraError } from '../model/errors.ts';
import { printable } from '../support/printable.ts';

export function formatResult(command: string, data: unknown): string {
  return `${JSON.stringify({ ok: true, command, data })}\n`;
}

export function formatError({ code, message, hints }: LibraError, json: boolean): string {
  if (json) return `${JSON.stringify({ ok: false, error_code: code, message, hints })}\n`;
  return printable([`error: ${message}`, ...hints.map((hint) => `hint: ${hint}`), ''].join('\n'));
}
