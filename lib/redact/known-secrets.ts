import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { hasCode } from '../model/errors.ts';
import type { Env } from '../support/environment.ts';
import { isCredentialFile } from './guards/paths.ts';
import { lazy } from './matching.ts';
import { hasMixedCase, looksRandom } from './randomness.ts';
import { hasSecretNamePart, secretKindOf } from './rules/names.ts';
import { isSecretValue } from './rules/values.ts';
import type { Span } from './spans.ts';

/** Folders whose children are packages with their own .env files. */
const WORKSPACES = new Set(['apps', 'packages', 'services']);
const MAX_FOLDERS = 60;
const ENTRY = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^\r\n]*))/gm;

/** A value to remove wherever it occurs. `isSecret` is slow for a hook, so it is asked only of a value that occurs. */
export interface KnownSecret {
  readonly value: string;
  isSecret(): boolean;
}

/**
 * The values of secret-named variables in the environment and in the repository's .env files, and the passwords in
 * their URLs. They are held in memory only.
 */
export function knownSecrets(workTree: string | undefined, env: Env): KnownSecret[] {
  const known: KnownSecret[] = [];
  const add = (value: string | undefined, name: string): void => {
    if (value !== undefined && value.length >= 8)
      known.push({ value, isSecret: lazy(() => isKnownSecret(value, name)) });
  };
  const consider = (name: string, value = ''): void => {
    if (value.includes('@')) add(/:\/\/[^:/@]*:([^/]+)@/.exec(value)?.[1], 'password');
    if (value.length >= 8 && name !== 'PWD' && name !== 'OLDPWD' && hasSecretNamePart(name)) add(value, name);
  };
  for (const name of Object.keys(env)) consider(name, env[name]);
  for (const path of workTree === undefined ? [] : envFiles(workTree)) {
    for (const [, name = '', double, single, bare] of readIfFile(path).matchAll(ENTRY)) {
      consider(name, double ?? single ?? bare?.split(' #', 1)[0]?.trim());
    }
  }
  return known;
}

export function certainSecrets(values: Iterable<string>): KnownSecret[] {
  return Array.from(values, (value) => ({ value, isSecret: () => true }));
}

export function secretValues(known: readonly KnownSecret[]): string[] {
  return known.flatMap((one) => (one.isSecret() ? one.value : []));
}

export function findKnown(text: string, known: readonly KnownSecret[], found: Span[]): void {
  for (const one of known) {
    const { value } = one;
    for (
      let start = text.indexOf(value);
      start >= 0 && one.isSecret();
      start = text.indexOf(value, start + value.length)
    ) {
      found.push({ start, end: start + value.length, rule: 'known-secret' });
    }
  }
}

function isKnownSecret(value: string, name: string): boolean {
  const kind = secretKindOf(name);
  return kind !== undefined && isDistinctive(value) && isSecretValue(value, kind, 'quoted');
}

/** Removing a common word such as "postgres" everywhere would spoil the trace, and its gaps would reveal the word. */
export function isDistinctive(value: string): boolean {
  if (value.length < 8 || /^\d{1,15}$/.test(value)) return false;
  if (looksRandom(value) || value.length >= 24) return true;
  const traits = [hasMixedCase(value), /\d/.test(value), /[^\w .-]/.test(value), value.length >= 12];
  return traits.filter(Boolean).length >= 2 && /[^A-Za-z_.-]/.test(value);
}

/** The .env files at the root, and the usual ones in the folders and workspaces right below it. */
function envFiles(workTree: string): string[] {
  const { files, folders } = list(workTree);
  const packages = folders
    .filter((name) => WORKSPACES.has(name))
    .flatMap((name) => list(`${workTree}/${name}`).folders.map((child) => `${name}/${child}`));
  const below = [...folders, ...packages]
    .slice(0, MAX_FOLDERS)
    .flatMap((folder) => [`${folder}/.env`, `${folder}/.env.local`]);
  const atRoot = files.filter((name) => (name.includes('.env') || name === '.dev.vars') && isCredentialFile(name));
  const own = [...atRoot, ...below].map((path) => `${workTree}/${path}`).filter((path) => existsSync(path));
  const main = files.includes('.git') ? mainWorkTree(workTree) : undefined;
  return main === undefined || !existsSync(`${main}/.git/HEAD`) ? own : [...own, ...envFiles(main)];
}

/** git copies no ignored file into a linked work tree, so its secrets are most often the main one's. */
function mainWorkTree(linked: string): string | undefined {
  const path = /^gitdir: (.+)\/\.git\/worktrees\//.exec(readIfFile(`${linked}/.git`))?.[1];
  return path && resolve(linked, path);
}

function list(folder: string): { files: string[]; folders: string[] } {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return {
    files: entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name),
    folders: entries
      .filter((entry) => entry.isDirectory() && entry.name[0] !== '.' && entry.name !== 'node_modules')
      .map(({ name }) => name),
  };
}

/** A .env may be a Python environment, or a pipe that a password manager serves and that would block the hook. */
function readIfFile(path: string): string {
  try {
    return statSync(path).isFile() ? decode(readFileSync(path)) : '';
  } catch (error) {
    // What this process cannot read, the agent cannot either.
    if (hasCode(error, 'EACCES', 'EPERM', 'ENOENT')) return '';
    throw error;
  }
}

/** Windows PowerShell saves text as UTF-16. The decoder drops the byte order mark. */
function decode(bytes: Buffer): string {
  return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8').decode(bytes);
}
