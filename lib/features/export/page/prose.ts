import MarkdownIt, { type Token } from 'markdown-it';
import { isWebLink } from '../links.ts';
import { printable } from '../../../text/printable.ts';
import { markup, Markup } from '../../../pages/html.ts';

const markdown = new MarkdownIt({ html: false, breaks: true }).disable('image');
// Every link is parsed, so that one to a local file reads as its label; `disarm` decides which can be followed.
markdown.validateLink = () => true;
markdown.core.ruler.push('disarm', ({ tokens }) => tokens.forEach(disarm));

/** Captured Markdown, rendered with no HTML, no images and only links to the web. */
export function prose(text: string): Markup {
  // A numeric entity can name a control character, so the result is made printable too.
  return markup`<div class="prose">${new Markup(printable(markdown.render(printable(text))))}</div>`;
}

function disarm(token: Token): void {
  // The page's own headings are of levels 1 and 2.
  if (token.type.startsWith('heading')) token.tag = `h${Math.min(6, Number(token.tag.slice(1)) + 2)}`;
  // The page's policy allows no style attribute, which is how a table's column is aligned.
  const style = token.attrGet('style');
  if (style) token.attrs = [['class', String(style).replace('text-align:', '')]];
  if (token.type === 'link_open') token.attrs = linkAttributes(String(token.attrGet('href')));
  token.children?.forEach(disarm);
}

function linkAttributes(url: string): Token['attrs'] {
  if (!isWebLink(url)) return [['title', url]];
  return [
    ['href', url],
    ['rel', 'noopener noreferrer'],
  ];
}
