import { join } from 'node:path';
import { objectFormatOf, type Repository } from '../../../git/repository.ts';
import { configArgs, tryGit, type GitResult } from '../../../git/run.ts';
import { tryGitUntilSilent } from '../../../git/watchdog.ts';
import { LibraError } from '../../../model/errors.ts';
import { localPath } from '../../../git/local.ts';
import type { Env } from '../../../support/environment.ts';
import { makePrivateFolder, uniqueName } from '../../../support/files.ts';
import { withoutCredentials } from '../../../text/address.ts';
import type { Remote } from './remote.ts';

/**
 * git is given a remote that exists for one command only. Through the user's own, a push or fetch would also obey its
 * refspecs, `mirror`, `prune`, `tagOpt` and partial-clone filter.
 */
export const ALIAS = 'libra-traces-transport';

const NO_SIDE_EFFECTS = configArgs({
  'color.push': false,
  'color.remote': false,
  'color.transport': false,
  'fetch.bundleURI': '',
  'fetch.prune': false,
  'fetch.pruneTags': false,
  'fetch.writeCommitGraph': false,
  'push.negotiate': false,
  // An empty value clears the list. Push options are meant for branches: they open merge requests and start pipelines.
  'push.pushOption': '',
});

/** With no terminal, nobody can interrupt a remote that never answers. */
const SILENCE_SECONDS = 45;

/** A line of git's progress, or the host's. */
const PROGRESS = /^(?:remote: )?(?:[A-Z][a-z ]+: +\d+(?:% \(.*|, done\.|$)|Delta compression using|Total \d+ \(delta)/;

/** What `git push` and `git fetch` say when only one side uses SHA-256. The last is an older git's, for an empty remote. */
const OTHER_OBJECT_FORMAT =
  /does not support this repository's hash algorithm|mismatched algorithms|unexpected capabilities\^\{\}/;

/** Runs the system git against one remote, so that SSH, credential helpers and proxies work as the user set them up. */
export class Connection {
  readonly repository: Repository;
  readonly remote: Remote;
  readonly #env: Env;
  readonly #canPrompt: boolean;

  constructor(repository: Repository, remote: Remote, canPrompt: boolean) {
    const { url } = remote;
    this.repository = repository;
    this.remote = remote;
    this.#canPrompt = canPrompt;
    this.#env = {
      ...configEnv(repository.env, [
        ...[['url', url], ['pushurl', url], ...remote.settings].map(
          ([key, value]) => [`remote.${ALIAS}.${key}`, value] as const,
        ),
        // `insteadOf` has been applied to the address already. The longest rule wins, so this one stops a second rewrite.
        [`url.${url}.insteadOf`, url],
      ]),
      ...(canPrompt ? {} : withoutPrompts(repository.env)),
      GIT_NO_LAZY_FETCH: '1',
    };
  }

  async run(command: readonly string[], input?: string): Promise<GitResult> {
    const [args, options] = [[...NO_SIDE_EFFECTS, ...command], { env: this.#env, input }];
    if (this.#canPrompt) return tryGit(this.repository, args, options);
    // `tidy` clears this folder of whatever a crash leaves in it.
    const folder = localPath(this.repository, 'locks');
    makePrivateFolder(folder);
    const watch = { silenceMs: SILENCE_SECONDS * 1000, trafficLog: join(folder, `traffic-${uniqueName()}`) };
    const result = await tryGitUntilSilent(this.repository, args, { ...options, ...watch });
    if (result !== 'silent') return result;
    throw this.failed(
      'reach',
      `it was silent for ${SILENCE_SECONDS} seconds. In a terminal, libra waits as long as it takes`,
    );
  }

  failed(action: string, stderr: string): LibraError {
    if (OTHER_OBJECT_FORMAT.test(stderr)) return this.otherObjectFormat();
    const { name, url } = this.remote;
    const reason = withoutCredentials(messageIn(stderr).replaceAll(ALIAS, name)) || 'git gave no reason';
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

/** All that git and the host said, but for their progress. */
export function messageIn(stderr: string): string {
  const lines = stderr.split(/\r\n?|\n/).map((line) => line.trimEnd());
  return lines
    .filter((line) => !PROGRESS.test(line))
    .join('\n')
    .trim();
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
