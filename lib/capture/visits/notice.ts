import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Draft } from '../../agents/agent.ts';
import { localPath } from '../../git/local.ts';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { userPath } from '../../settings/user.ts';
import { stemOf } from '../../store/layout.ts';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';

// A hook runs this where nothing is recorded, so it parses no command and only looks for `.git` around each word.

const WORD = /[^\s"'`;&|<>(){}=,]+/g;
const MAX_WORDS = 64;

/** The file with a session's survey. With no `home` to record the session, it is followed only once this file is there. */
export function followedPath(env: Env, session: SessionKey, home?: Repository): string {
  return home ? localPath(home, 'followed', stemOf(session)) : userPath(env, 'followed', stemOf(session));
}

/** Whether a tool call may name a place in a repository other than `own`. The survey then finds out what it did. */
export function mayLeave({ tool, paths = [] }: Draft, cwd: string, own: string | undefined, env: Env): boolean {
  if (tool?.input === undefined) return false;
  // On Windows, a look at a path that starts with two slashes goes out to the network.
  const words = (paths.length > 0 ? paths : wordsIn(tool.input)).filter((word) => !/^[\\/]{2}/.test(word));
  if (own === undefined && words.some((word) => word.includes('*'))) return true;
  const seen = new Set([own]);
  return ['.', ...words].some((word) => {
    const start = resolve(
      cwd,
      word.replace(/^(?:~|\$HOME)(?=[\\/])/, () => userHome(env)),
    );
    for (let path = start; !seen.has(path); path = dirname(path)) {
      if (existsSync(join(path, '.git'))) return true;
      seen.add(path);
    }
    return false;
  });
}

function wordsIn(input: unknown): string[] {
  const values: unknown[] = typeof input === 'object' ? Object.values(input ?? {}).flat() : [input];
  const text = values
    .filter((value) => typeof value === 'string')
    .join(' ')
    .slice(0, 4096);
  // A path with a space is one word between its quotes.
  const quoted = Array.from(text.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g), ([, a, b]) => a ?? b ?? '');
  return [...new Set([...quoted, ...(text.match(WORD) ?? [])])].slice(0, MAX_WORDS);
}
