import { withoutMarkup } from '../text/markup.ts';
import { oneLine, shortened } from '../text/printable.ts';

// Ways to put captured text into a line of Markdown so that it cannot change the document around it.

/** For a place after the start of a line. */
export function inline(text: string): string {
  return escaped(oneLine(text));
}

export function codeSpan(text: string): string {
  return `\`${oneLine(text).replaceAll('`', "'") || ' '}\``;
}

/**
 * The start of captured Markdown as plain words and code, also for such a place. What GitHub would act on, such as
 * `@name` and `fixes #12`, becomes code too.
 */
export function quotation(markdown: string, length: number): string {
  return shortened(oneLine(withoutMarkup(markdown)), length)
    .split(/(`[^`]+`|https?:\/\/[^\s`)]+|(?<!\w)@[\w/-]+|[\w/-]{0,80}#\d+\b)/)
    .map((part, index) => (index % 2 === 0 ? escaped(part) : codeSpan(part.replaceAll('`', ''))))
    .join('')
    .replaceAll(/(?<!\\)``/g, '` `');
}

function escaped(text: string): string {
  return text.replaceAll(/[\\`*[\]<>&~$#]|(?<![a-z0-9])_|_(?![a-z0-9])/gi, '\\$&');
}
