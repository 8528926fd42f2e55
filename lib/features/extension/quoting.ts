import { ROOT_TOKEN } from './schema.ts';

const TOKENS = /\$\{extensionRoot\}|\$\(|[\\'"`()]/g;

/**
 * How the shell sees each root token in a command. Only `double` works everywhere: some tools paste the path in as
 * text, which needs quotes, and others leave a variable to the shell, which single quotes would keep literal.
 */
export function quotingOfRoots(command: string): ('double' | 'single' | 'none')[] {
  const open: string[] = [];
  const found: ('double' | 'single' | 'none')[] = [];
  let escaped = -1;
  for (const { 0: token, index } of command.matchAll(TOKENS)) {
    const inside = open.at(-1);
    if (token === ROOT_TOKEN) found.push(index === escaped ? 'single' : quotingIn(inside));
    else if (index === escaped) continue;
    else if (token === closerOf(inside)) open.pop();
    else if (inside === "'") continue;
    else if (token === '\\') escaped = index + 1;
    else if (token === '$(' || token === '`' || (inside !== '"' && token !== ')')) open.push(token);
  }
  return found;
}

function quotingIn(opener: string | undefined): 'double' | 'single' | 'none' {
  if (opener === '"') return 'double';
  return opener === "'" ? 'single' : 'none';
}

function closerOf(opener: string | undefined): string | undefined {
  return opener?.endsWith('(') ? ')' : opener;
}
