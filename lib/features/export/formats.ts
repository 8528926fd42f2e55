export const FORMATS = ['md', 'html', 'jsonl'] as const;

export type Format = (typeof FORMATS)[number];

/** The format that a file's name asks for; Markdown if it asks for none. */
export function formatOfFile(path = ''): Format {
  if (/\.html?$/i.test(path)) return 'html';
  return /\.(?:jsonl|ndjson)$/i.test(path) ? 'jsonl' : 'md';
}
