import type { Repository } from '../../../git/repository.ts';
import { tryGit, type GitResult } from '../../../git/run.ts';
import { LibraError } from '../../../model/errors.ts';
import type { Env } from '../../../support/environment.ts';
import { shown, type Remote } from './remote.ts';

/**
 * git is given a remote that exists for one command only. Through the user's own, a push or fetch would also obey its
 * refspecs, `mirror`, `prune`, `tagOpt` and partial-clone filter.
 */
export const ALIAS = 'libra-traces-transport';

const QUIET_GIT: Remote['settings'] = [
  ['core.hooksPath', '/dev/null'],
  ['fetch.prune', 'false'],
  ['fetch.pruneTags', 'false'],
  ['fetch.writeCommitGraph', 'false'],
  ['push.negotiate', 'false'],
  // An empty value clears the list. Push options are meant for branches: they open merge requests and start pipelines.
  ['push.pushOption', ''],
];

/** Runs the system git against one remote, so that SSH, credential helpers and proxies work as the user set them up. */
export class Connection {
  readonly repository: Repository;
  readonly remote: Remote;
  readonly #env: Env;

  constructor(repository: Repository, remote: Remote, canPrompt: boolean) {
    const { url } = remote;
    this.repository = repository;
    this.remote = remote;
    this.#env = {
      ...configEnv(repository.env, [
        ...QUIET_GIT,
        ...[['url', url], ['pushurl', url], ...remote.settings].map(
          ([key, value]) => [`remote.${ALIAS}.${key}`, value] as const,
        ),
        // The address is rewritten already, and the longest rule wins.
        [`url.${url}.insteadOf`, url],
      ]),
      ...(canPrompt ? {} : withoutPrompts(repository.env)),
      GIT_NO_LAZY_FETCH: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      LC_ALL: 'C',
    };
  }

  run(args: readonly string[], input?: string): Promise<GitResult> {
    return tryGit(this.repository, args, { env: this.#env, input });
  }

  failed(action: string, stderr: string): LibraError {
    const { name, url } = this.remote;
    const reason = shown(stderr.replaceAll(ALIAS, name)).trim() || 'git gave no reason';
    return new LibraError('remote-failed', `cannot ${action} ${name} (${shown(url)}): ${reason}`, {
      hint: `Nothing is lost. Check that \`git ls-remote ${name}\` works and that you may write there, then try again.`,
    });
  }
}

function configEnv(env: Env, settings: Remote['settings']): Env {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const entries = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key] as const,
    [`GIT_CONFIG_VALUE_${first + index}`, value] as const,
  ]);
  return { ...Object.fromEntries(entries), GIT_CONFIG_COUNT: String(first + settings.length) };
}

/** git and ssh ask on /dev/tty, which an agent's shell may have with nobody behind it. */
function withoutPrompts(env: Env): Env {
  const ssh = { SSH_ASKPASS: env.SSH_ASKPASS ?? 'false', SSH_ASKPASS_REQUIRE: 'force' };
  return { GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never', ...ssh };
}
