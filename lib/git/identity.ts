import type { Repository } from './repository.ts';
import { tryGit } from './run.ts';

export interface Identity {
  readonly name: string;
  readonly email: string;
}

/** The author that the user gave git; undefined if they gave none, where git itself would guess from the host. */
export async function identityOf(repository: Repository): Promise<Identity | undefined> {
  const { stdout } = await tryGit(repository, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_AUTHOR_IDENT']);
  const [, name, email] = /^(.+?) <(.*?)>/.exec(stdout.toString()) ?? [];
  return name === undefined || email === undefined ? undefined : { name, email };
}
