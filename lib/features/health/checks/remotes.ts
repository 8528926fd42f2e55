import type { Repository } from '../../../git/repository.ts';
import { tryGit } from '../../../git/run.ts';
import { TRACES } from '../../../store/layout.ts';
import { groupBy } from '../../../support/collections.ts';
import { quoteWord } from '../../../text/quoting.ts';
import { failed, orPassed, type Check } from './check.ts';

const NAME = 'remotes';
const OURS = 'refs/libra/*';
const KEYS = String.raw`^remote\..*\.(push|fetch)$`;

/** Finds the remotes with which the user's own git commands would send traces, or remove them. */
export async function checkRemotes(repository: Repository): Promise<Check[]> {
  const [mirrors, refspecs] = await Promise.all([
    readConfig(repository, '--type=bool', '--get-regexp', String.raw`^remote\..*\.mirror$`),
    readConfig(repository, '--get-regexp', KEYS),
  ]);
  const problems = [
    ...[...mirrors].filter(([, values]) => values.at(-1) === 'true').map(([key]) => mirror(key)),
    ...[...refspecs].filter(([key, values]) => reachesTraces(key, values)).map(([key]) => wideRefspec(key)),
  ];
  return orPassed(problems, NAME, 'only libra moves traces');
}

async function readConfig(repository: Repository, ...args: string[]): Promise<Map<string, string[]>> {
  const { stdout } = await tryGit(repository, ['config', '--null', ...args]);
  const entries = stdout.toString().split('\0').slice(0, -1);
  const groups = groupBy(entries, (entry) => entry.split('\n', 1).join());
  return new Map(Array.from(groups, ([key, group]) => [key, group.map((entry) => entry.slice(key.length + 1))]));
}

/** Whether our refs are the local side of any of these refspecs. */
function reachesTraces(key: string, refspecs: readonly string[]): boolean {
  const coversAll = (pattern: string): boolean =>
    pattern.endsWith('*') && `${TRACES}/`.startsWith(pattern.slice(0, -1));
  if (refspecs.some((refspec) => refspec.startsWith('^') && coversAll(refspec.slice(1)))) return false;
  return refspecs.some((refspec) => {
    const local = refspec.replace(/^\+/, '').split(':')[key.endsWith('.push') ? 0 : 1] ?? '';
    return coversAll(local) || local.startsWith(`${TRACES}/`);
  });
}

const remoteOf = (key: string): string => key.replace(/^remote\.(.*)\.\w+$/, '$1');
function mirror(key: string): Check {
  const message = `${remoteOf(key)} is a mirror, so \`git push\` would send it every trace`;
  return failed(NAME, message, `Run \`git config --unset ${quoteWord(key)}\`, and push branches and tags by refspec.`);
}

function wideRefspec(key: string): Check {
  const message = key.endsWith('.push')
    ? `\`git push ${remoteOf(key)}\` would send traces`
    : `\`git fetch --prune ${remoteOf(key)}\` would delete traces`;
  return failed(NAME, message, `Run \`git config --add ${quoteWord(key)} '^${OURS}'\`.`);
}
