import MarkdownIt, { type Token } from 'markdown-it';
import { oneLine, printable } from '../../text/printable.ts';
import { isWebLink } from './links.ts';

// Ways to put captured text into a Markdown document so that it cannot change the document around it.

/** Reads as the most permissive viewer would. */
const viewer = new MarkdownIt({ html: true });
viewer.validateLink = () => true;

/** The document's own headings are of levels 1 and 2. */
const OWN_LEVELS = 2;
const END = '# end';

export function fenced(text: string, language = 'text'): string {
  const body = printable(text).replace(/^\n+/, '').trimEnd();
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${body}\n${fence}`;
}

/** For a line of HTML. A viewer that shows HTML as text would still read links and code in it. */
export function inHtml(text: string): string {
  return oneLine(text).replaceAll(/[<>&[`]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Markdown that stays Markdown if, once tamed, it is plainly harmless; otherwise it is shown as its source. */
export function contained(markdown: string): string {
  const tamed = tame(printable(markdown).trim());
  return isHarmless(tamed) ? tamed : fenced(markdown, 'markdown');
}

/** Lowers the headings, and escapes HTML and images outside code. */
function tame(markdown: string): string {
  const lines = markdown.split('\n');
  const isCode = new Uint8Array(lines.length);
  for (const { type, map } of viewer.parse(markdown, {})) {
    if (map && (type === 'fence' || type === 'code_block')) isCode.fill(1, ...map);
  }
  const tameLine = (line: string): string =>
    line
      .replace(/^#{1,4}(?= )/, `$&${'#'.repeat(OWN_LEVELS)}`)
      .replaceAll(/`[^`]*`|\\.|(<(?!https?:)|!(?=\[))/g, (match, active?: string) => (active ? `\\${match}` : match));
  return lines.map((line, index) => (isCode[index] ? line : tameLine(line))).join('\n');
}

function isHarmless(markdown: string): boolean {
  const found: Parameters<typeof viewer.parse>[1] = {};
  const tokens = viewer.parse(`${markdown}\n\n${END}`, found);
  const end = tokens.splice(-3)[0];
  const leavesNothingOpen = end?.type === 'heading_open' && end.level === 0;
  // A link definition would reach into every other reply.
  return leavesNothingOpen && !found.references && !tokens.some(isActive);
}

function isActive(token: Token): boolean {
  const { type, tag, children } = token;
  if (type === 'heading_open') return Number(tag.slice(1)) <= OWN_LEVELS;
  if (type === 'link_open') return hasScheme(token) && !isWebLink(String(token.attrGet('href')));
  return type.startsWith('html') || type === 'image' || (children?.some(isActive) ?? false);
}

function hasScheme(link: Token): boolean {
  return /^[a-z][a-z0-9+-]*:/i.test(String(link.attrGet('href')));
}
