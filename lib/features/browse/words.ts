/** Tells whether a text has each of these words in it, in any case and order. */
export function holdsAll(words: string): (text: string) => boolean {
  const wanted = words.toLowerCase().split(/\s+/);
  return (text) => wanted.every((word) => text.toLowerCase().includes(word));
}
