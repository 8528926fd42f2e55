import { printable } from '../text/printable.ts';

/** Text that is HTML already. Anything else that goes into a page is escaped on the way. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A template of HTML, in which a line break and the indent after it are dropped. Attributes take double quotes. */
export function markup(template: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(template.map((part, index) => part.replaceAll(/\n */g, '') + sourceOf(values[index])).join(''));
}

function sourceOf(content: Content): string {
  if (typeof content === 'string') return printable(content).replaceAll(/[&<>"]/g, (sign) => ENTITIES[sign] ?? '');
  if (typeof content === 'number') return String(content);
  if (!content) return '';
  return content instanceof Markup ? content.source : content.map(sourceOf).join('');
}
