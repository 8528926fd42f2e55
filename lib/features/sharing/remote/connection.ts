import { objectFormatOf, type Repository } from '../../../git/repository.ts';
import { tryGit, type GitResult } from '../../../git/run.ts';
import { LibraError } from '../../../model/errors.ts';
import type { Env } from '../../../support/environment.ts';
import { withoutCredentials } from './address.ts';
import type { Remote } from './remote.ts';

/**
 * git is given a remote that exists for one command only. Through the user's own, a push or fetch would also obey its
 * refspecs, `mirror`, `prune`, `tagOpt` and partial-clone filter.
 */
export const ALIAS = 'libra-traces-transport';

const NO_SIDE_EFFECTS: Remote['settings'] = [
  ['core.hooksPath', '/dev/null'],
  ['fetch.prune', 'false'],
  ['fetch.pruneTags', 'false'],
  ['fetch.writeCommitGraph', 'false'],
  ['push.negotiate', 'false'],
  // An empty value clears the list. Push options are meant for branches: they open merge requests and start pipelines.
  ['push.pushOption', ''],
];

/** What `git push` and `git fetch` say when only one side uses SHA-256. The last is an older git's, for an empty remote. */
const OTHER_OBJECT_FORMAT =
  /does not support this repository's hash algorithm|mismatched algorithms|unexpected capabilities\^\{\}/;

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
        ...NO_SIDE_EFFECTS,
        ...[['url', url], ['pushurl', url], ...remote.settings].map(
          ([key, value]) => [`remote.${ALIAS}.${key}`, value] as const,
        ),
        // `insteadOf` has been applied to the address already. The longest rule wins, so this one stops a second rewrite.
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
    if (OTHER_OBJECT_FORMAT.test(stderr)) return this.otherObjectFormat();
    const { name, url } = this.remote;
    const reason = withoutCredentials(stderr.replaceAll(ALIAS, name)).trim() || 'git gave no reason';
    return new LibraError('remote-failed', `cannot ${action} ${name} (${withoutCredentials(url)}): ${reason}`, {
      hint: `Nothing is lost. Check that \`git ls-remote ${name}\` works and that you may write there, then try again.`,
    });
  }

  otherObjectFormat(): LibraError {
    const ours = objectFormatOf(this.repository);
    const theirs = ours === 'sha1' ? 'sha256' : 'sha1';
    const message = `${this.remote.name} uses ${theirs} object ids and this clone ${ours}, so git cannot move traces between them`;
    return new LibraError('remote-failed', message, {
      hint: `Nothing is lost. Name another remote with --remote; \`git init --bare --object-format=${ours}\` makes one that fits.`,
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

/** git and ssh ask for passwords on /dev/tty. In an agent's shell nobody would answer, and the command would hang. */
function withoutPrompts(env: Env): Env {
  const ssh = { SSH_ASKPASS: env.SSH_ASKPASS ?? 'false', SSH_ASKPASS_REQUIRE: 'force' };
  return { GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never', ...ssh };
}
