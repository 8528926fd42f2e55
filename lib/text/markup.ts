/** Markdown without the marks of tables, headings, bold and links, which only clutter a short quotation. */
export function withoutMarkup(markdown: string): string {
  return markdown
    .replaceAll(/^\|(.*)\|$/gm, (_, cells: string) => `${cells.trim().replaceAll(' | ', ', ')};`)
    .replaceAll(/^#{1,6} +(.*?)[:.]?$/gm, '$1:')
    .replaceAll(/\*\*(?=[^\s/])([^*\n]{1,200})(?<=\S)\*\*|(?<!\w)\[([^\]\n]{1,200})\]\([^)\s]{1,500}\)/g, '$1$2');
}
