import { homedir } from 'node:os';
import { normalise } from './paths.ts';
import { escapeRegExp } from './quoting.ts';

/** Where systems keep their users' home folders, in a path that `normalise` has spelt. */
const HOME = /^(?:(?:\/[a-z]:|\/mnt\/[a-z]|\/var|\/usr|\/export)?\/(?:Users|home)\/[^/]+|\/root)(?=\/|$)/;

/** The home folder that a path is in, as far as its shape tells. */
export function homeAround(path: string): string | undefined {
  return HOME.exec(normalise(path, '/'))?.[0];
}

/** What a path may follow directly: anything but a name, or else `..`, an escape, a colour, a flag or a diff's prefix. */
const START = String.raw`(?:(?<![\p{L}\p{N}_.~-])|(?<=\.\.|\\[nrt]|\[[\d;]{0,9}m|(?:^|\s)(?:-[A-Za-z]?|[ab])))`;
const END = String.raw`(?![\p{L}\p{N}_]|[.-][\p{L}\p{N}])`;

/** Makes a function that writes `~` for this home folder, however a text spells it. */
export function homeShortener(home: string): (text: string) => string {
  const names = normalise(home, '/').split('/').filter(Boolean);
  const last = names.at(-1);
  if (last === undefined || /^[a-z]:$/.test(last)) return (text) => text;
  const drive = /^([a-z]):$/.exec(names[0] ?? '')?.[1];
  const escaped = names
    .slice(drive ? 1 : 0)
    .map((name) => escapeRegExp(name).replaceAll(' ', String.raw`(?:\\? |%20)`));
  const path = drive
    ? String.raw`(?:/?${drive}(?::|%3A)|(?:/mnt)?/${drive})${escaped.map((name) => String.raw`[\\/]{1,4}${name}`).join('')}`
    : escaped.map((name) => String.raw`\\?/${name}`).join('');
  // Agents name a project's folder after its path, with a dash for every sign.
  const slug = `${drive ? '' : '-'}${names.join('/')}`.replaceAll(/[^A-Za-z\d]/g, '-');
  // What comes before is checked last, since a pattern that starts with a lookbehind is slow.
  const pattern = new RegExp(
    String.raw`${path}(?<=${START}${path})${END}|${slug}(?<=[\\/]${slug})(?=-)`,
    drive ? 'giu' : 'gu',
  );
  const clue = /[A-Za-z\d]*$/.exec(last)?.[0] ?? '';
  return (text) => (text.length > last.length && (drive || text.includes(clue)) ? text.replace(pattern, '~') : text);
}

const ANY_HOME = new RegExp(
  String.raw`${START}(?:(?:[A-Za-z]:)?[\\/]{1,2}(?:Users|home)[\\/]{1,2}[\w.-]+|/root${END})`,
  'gu',
);

let shortenOwn: ((text: string) => string) | undefined;

/** Writes `~` for this machine's home folder, and for whatever has the shape of another's. */
export function withAnyHomeShort(text: string): string {
  if (!text.includes('/') && !text.includes('Users')) return text;
  const short = (shortenOwn ??= homeShortener(homedir()))(text);
  return /Users|home|\/root/.test(short) ? short.replace(ANY_HOME, '~') : short;
}
