import type { Repository } from '../git/repository.ts';
import { localPath } from '../git/local.ts';

/** How an agent runs a hook's command. */
export interface Shell {
  /** `account` is the user's own shell, which may be zsh or fish. */
  readonly kind: 'posix' | 'account';
  /** The variable that holds the project's directory, for an agent whose hooks follow its `cd`. */
  readonly projectVariable?: string;
}

/** `launcherPath` from the common git directory, which a hook's command finds only when it runs. */
const LAUNCHER = 'libra/bin/libra';

/**
 * A checkout can ship a folder that git takes for a bare repository, with a launcher in it, but it cannot ship a
 * `.git`. So git is asked only in a folder that has one, or where `GIT_DIR` says which repository is meant.
 * `safe.bareRepository` would need git 2.38.
 */
const FIND_COMMON_DIR =
  'until [ -e .git ] || [ "$GIT_DIR" ]; do [ . -ef .. ] && exit 1; cd -P .. || exit; done; ' +
  'git rev-parse --path-format=absolute --git-common-dir';

/** libra knows the MCP entries that it wrote by this part of their command. */
export const MCP_MARK = '>/dev/null && exec libra mcp;';

/** Starts the MCP server from PATH or else through the launcher. */
export const MCP_COMMAND = [
  'sh',
  '-c',
  `command -v libra ${MCP_MARK} exec "$(${FIND_COMMON_DIR})/${LAUNCHER}" mcp`,
] as const;

export function launcherPath(repository: Repository): string {
  return localPath(repository, 'bin', 'libra');
}

/**
 * Runs the libra on PATH, or else the repository's launcher, or else nothing, and always succeeds.
 * With libra on PATH, the shell starts no other process.
 */
export function hookCommand(provider: string, verb: string, { kind, projectVariable }: Shell): string {
  const args = `hooks ${provider} ${verb}`;
  const start = kind === 'posix' && projectVariable ? `cd "$${projectVariable}"; ` : '';
  const launch = `d=$(${start}${FIND_COMMON_DIR}) && "$d/${LAUNCHER}"`;
  const fallback = kind === 'account' ? `exec /bin/sh -c '${launch} ${args} || true'` : `libra() { ${launch} "$@"; }`;
  return `command -v libra >/dev/null || ${fallback} 2>/dev/null; libra ${args} || true`;
}

const GUARD = String.raw`(?:command -v libra .*(?:;|&&) *)?`;
const PROGRAM = String.raw`(?:npx (?:-\S+ )*)?(?:(?:[^\s"';&|]*[/\\])?libra(?:\.exe)?|(["'])[^"']*[/\\]libra(?:\.exe)?\1)`;
const TAIL = String.raw`(?: +(?:-[\w-]+|\d?>&\d|\d?> ?/dev/null))*(?: *\|\| *(?:true|exit 0))?`;
const OWN_COMMAND = new RegExp(`^${GUARD}${PROGRAM} +hooks +([\\w-]+) +([\\w-]+)${TAIL}$`);

/** The verb of a command that only calls libra's hook, in any form. One that does more belongs to the user. */
export function verbOf(command: string, provider: string): string | undefined {
  const [, , called, verb] = OWN_COMMAND.exec(command.trim()) ?? [];
  return called === provider ? verb : undefined;
}
