/** The trimmed text from the first `<tag>` to the last `</tag>`; undefined if there is no such pair. */
export function between(text: string, tag: string): string | undefined {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start < 0 || end < start ? undefined : text.slice(start + tag.length + 2, end).trim();
}
