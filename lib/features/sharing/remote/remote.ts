import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import { git, gitFailed, tryGit } from '../../../git/run.ts';
import { LibraError } from '../../../model/errors.ts';
import { SETTINGS_FILE } from '../../../settings/settings.ts';
import { withoutCredentials } from '../../../text/address.ts';
import { traceRemote } from './pin.ts';

/** One address that traces go to or come from. */
export interface Remote {
  readonly name: string;
  /** As git uses it, perhaps with a password. */
  readonly url: string;
  /** The remote's own settings that say how to reach it, such as `proxy`. */
  readonly settings: readonly (readonly [key: string, value: string])[];
}

/** The addresses of one remote. */
export type Remotes = readonly [Remote, ...Remote[]];

export interface RemoteChoice {
  /** The value of `--remote`. */
  readonly remote?: string;
  /** What a relative path starts from. */
  readonly cwd: string;
}

const TRANSPORT_KEYS = new Set(['proxy', 'proxyauthmethod', 'receivepack', 'uploadpack', 'vcs', 'serveroption']);

/** Where a pull reads, or every address that a push writes to. */
export async function findRemotes(
  repository: Repository,
  { remote: flag, cwd }: RemoteChoice,
  direction: 'push' | 'pull',
): Promise<Remotes> {
  const { name, isSetting } = flag === undefined ? await traceRemote(repository) : { name: flag, isSetting: false };
  const args = ['remote', 'get-url', ...(direction === 'push' ? ['--push', '--all'] : []), '--', name];
  const [config, urls] = await Promise.all([remoteConfig(repository, name), tryGit(repository, args)]);
  if (config.length === 0) {
    // A committed file must not be able to choose an address, so only the flag may be one.
    if (flag === undefined || !/[/\\:]/.test(flag)) throw noSuchRemote(name, isSetting);
    const url = existsSync(resolve(cwd, flag)) ? resolve(cwd, flag) : flag;
    return [
      {
        name: withoutCredentials(flag),
        url: (await git(repository, ['ls-remote', '--get-url', '--', url])).trim(),
        settings: [],
      },
    ];
  }
  if (urls.status !== 0) throw gitFailed(args, urls.stderr);
  const [first = '', ...others] = urls.stdout.toString().trim().split('\n');
  const at = (url: string): Remote => ({ name, url, settings: config.filter(([key]) => TRANSPORT_KEYS.has(key)) });
  return [at(first), ...others.map(at)];
}

async function remoteConfig(repository: Repository, name: string): Promise<[key: string, value: string][]> {
  const { stdout } = await tryGit(repository, ['config', '-z', '--get-regexp', String.raw`^remote\.`]);
  const prefix = `remote.${name}.`;
  const entries = stdout
    .toString()
    .split('\0')
    .filter((entry) => entry.startsWith(prefix))
    .map((entry): [string, string] => {
      const [key = '', ...value] = entry.slice(prefix.length).split('\n');
      return [key, value.join('\n')];
    });
  return entries.some(([key]) => key === 'url' || key === 'pushurl') ? entries : [];
}

function noSuchRemote(name: string, isSetting: boolean): LibraError {
  const add = `Run \`git remote add ${/^\w[\w.-]*$/.test(name) ? name : 'NAME'} URL\``;
  return new LibraError('no-remote', `this clone has no remote named "${withoutCredentials(name)}"`, {
    hint: isSetting
      ? `${SETTINGS_FILE} names it for traces, so no other remote is used. ${add}.`
      : `${add}, or name another: as "remote" in ${SETTINGS_FILE}, or for one command with --remote.`,
  });
}
