// oxlint-disable no-control-regex -- control characters are what this file removes
const COLOUR = /\x1b\[[0-9;]*m/g;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Captured text that is safe to print: colours go, and whatever else a terminal would obey becomes visible. */
export function printable(text: string): string {
  return text
    .replaceAll(COLOUR, '')
    .replaceAll('\r\n', '\n')
    .replaceAll(CONTROL, (character) => {
      const code = character.charCodeAt(0);
      return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
    });
}

export function oneLine(text: string): string {
  return printable(text.replaceAll(/\s+/g, ' ')).trim();
}

/** The start of captured text, on one line. */
export function clipped(text: string, length: number): string {
  const characters = Array.from(oneLine(text.trimStart().slice(0, 4 * length)));
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}

/** The start of a text, cut after a sentence or a word. */
export function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length - 1);
  const cut = [/[^\d\s][.!?](?=\s)|[。！？]|[^:\s](?=\n)/g, /\S(?=\s)/g]
    .map((end) => Array.from(start.matchAll(end), (match) => match.index + match[0].length).at(-1) ?? 0)
    .find((end) => end > length * 0.6);
  return `${start.slice(0, cut).replace(/[\ud800-\udbff]$|\s*…$/, '')}…`;
}
