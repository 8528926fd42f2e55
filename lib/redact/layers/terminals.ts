import { parseScript } from '../../text/shell-parser.ts';
import { endOf, GUTTER, lazy, matchAt } from '../matching.ts';
import { namesPrinter, showsSecret } from '../rules/printers.ts';
import { isSecretValue } from '../rules/values.ts';
import type { Span } from '../spans.ts';

const PROMPT = /\$ ([A-Za-z][^\n]{1,400})/g;
const outputLine = lazy(
  () => new RegExp(String.raw`\n(?![^\n]{0,80}\$ )(?:${GUTTER}"?([^\s"]{6,4000}?)["%]?\r?$|[^\n]{0,400}$)`, 'dmy'),
);

/** Warnings may come before the secret. */
const LINES_READ = 3;

/** Finds, in text that is copied from a terminal, the word that stands alone below a command that prints a secret. */
export function findInTerminalText(text: string, found: Span[]): void {
  for (const prompt of text.matchAll(PROMPT)) {
    const command = prompt[1] ?? '';
    if (!namesPrinter(command) || !showsSecret(parseScript(command).commands)) continue;
    let line = matchAt(outputLine(), text, endOf(prompt));
    for (let count = 0; line && count < LINES_READ; count++) {
      const [start, end] = line.indices?.[1] ?? [0, 0];
      if (isSecretValue(text.slice(start, end), 'password', 'setting')) found.push({ start, end, rule: 'secret' });
      line = matchAt(outputLine(), text, endOf(line));
    }
  }
}
