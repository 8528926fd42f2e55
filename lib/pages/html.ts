import { concatenated, LongText, type AnyText } from '../support/long-text.ts';
import { printable } from '../text/printable.ts';

/** Text that is HTML already. Anything else that goes into a page is escaped on the way. */
export class Markup {
  readonly source: AnyText;

  constructor(source: AnyText) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A template of HTML, in which a line break and the indent after it are dropped. Attributes take double quotes. */
export function markup(template: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(joined(template.flatMap((part, index) => [part.replaceAll(/\n */g, ''), sourceOf(values[index])])));
}

/** Markup for each of many items, made only as the page is written out. */
export function eachInTurn<Item>(items: readonly Item[], render: (item: Item) => Markup): Markup {
  return new Markup(LongText.of(items, (item) => render(item).source.toString()));
}

function sourceOf(content: Content): AnyText {
  if (typeof content === 'string') return printable(content).replaceAll(/[&<>"]/g, (sign) => ENTITIES[sign] ?? '');
  if (typeof content === 'number') return String(content);
  if (!content) return '';
  return content instanceof Markup ? content.source : joined(content.map(sourceOf));
}

function joined(texts: readonly AnyText[]): AnyText {
  return texts.every((text) => typeof text === 'string') ? texts.join('') : concatenated(...texts);
}
