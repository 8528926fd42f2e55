import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from './sandbox.ts';

export const PAGES = [
  'README.md',
  ...readdirSync(join(PROJECT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

export const page = (path) => readFileSync(join(PROJECT, path), 'utf8');

/** The command lines of a page that start with `program`, from its code blocks and code spans, in order. */
export function commandLines(path, program) {
  const pattern = new RegExp(`\`\`\`\\w*\\n([^]*?)\`\`\`|\`(${program} [^\`]*)\``, 'g');
  return [...page(path).matchAll(pattern)]
    .flatMap(([, block, span]) => block?.split('\n') ?? span)
    .map((line) => line.replace(/^\$ /, '').replace(/ +#.*/, ''))
    .filter((line) => line.startsWith(`${program} `));
}
