import { USER_WIDE_FLAG, type Scope } from '../settings/recorded.ts';
import { cmdOrPowerShell, shOrPowerShell, withCmd, PIPED_INPUT } from './polyglot.ts';

/** How an agent runs a hook's command. On Windows that is in PowerShell, unless this says otherwise. */
export interface Shell {
  /** Outside Windows. `account` is the user's own shell, which may be zsh or fish, and needs a `windowsField`. */
  readonly kind: 'posix' | 'account';
  /** The variable that holds the project's directory, for an agent whose hooks follow its `cd`. */
  readonly projectVariable?: string;
  /** The handler's field for a command that only Windows runs. Without one, a single command serves every system. */
  readonly windowsField?: string;
  /** On Windows the agent may use cmd.exe as well as PowerShell. */
  readonly mayBeCmd?: boolean;
  /** The agent may write the payload into the script: as a here-document after the command, or a pipe before it. */
  readonly embedsPayload?: boolean;
  /** JSON that the command prints for the agent, with or without libra. cmd.exe can print none that has quotes. */
  readonly answer?: string;
  /** The agent has one set of hooks, in the user's settings, which serves `enable` and `enable --global` alike. */
  readonly servesBothScopes?: boolean;
}

/** What a handler holds. */
export interface Commands {
  readonly command: string;
  readonly windows?: { readonly field: string; readonly command: string };
}

/** A call of libra's hook, as each shell's command needs it. */
export interface HookInvocation {
  readonly args: string;
  /** Whose launchers are tried. */
  readonly scopes: readonly Scope[];
  readonly shell: Shell;
}

/** A launcher's path from the common git directory, and from the user's folder of settings. */
const LAUNCHER = 'libra/bin/libra';

/**
 * These set `$u` to the folder that `userPath` chooses. A relative one would let a checkout supply the launcher, so they
 * take the first that is absolute, and the last in each list is a place with no launcher. For sh, a drive makes a path
 * absolute only in Git Bash. There is no `${…}`, which agents expand in an MCP server's command.
 */
const SET_USER_FOLDER = {
  sh: String.raw`for u in "$XDG_CONFIG_HOME" ~/.config /dev/null; do case "$u,$OS" in /*|?:[/\\]*,Windows_NT) break; esac; done; `,
  powerShell: String.raw`$u = ($env:XDG_CONFIG_HOME, "$home/.config", $PSHOME -match "^([a-z]:)?[\\/]")[0]; `,
};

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
export const MCP_COMMAND = mcpCommand(`exec "$(${FIND_COMMON_DIR})/${LAUNCHER}" mcp`);

/** The same for the user's own settings, with the user's launcher tried first. */
export const USER_MCP_COMMAND = mcpCommand(
  `${SET_USER_FOLDER.sh}l="$u/${LAUNCHER}"; [ -x "$l" ] || l="$(${FIND_COMMON_DIR})/${LAUNCHER}"; exec "$l" mcp`,
);

/**
 * A server is started with no shell, and Windows has no `sh` on PATH. But git runs an alias in sh on every system.
 * It moves to the root of the work tree first. In a folder like a bare repository it sets `GIT_DIR`, which
 * `FIND_COMMON_DIR` must not take for the user's choice.
 */
function mcpCommand(fallback: string): readonly [program: string, ...args: string[]] {
  const script = `cd "./$GIT_PREFIX"; libra --version ${MCP_MARK} unset GIT_DIR; ${fallback}`;
  return ['git', '-c', `alias.libra-mcp=!${script}`, 'libra-mcp'];
}

export function hookInvocation(provider: string, verb: string, shell: Shell, scope: Scope): HookInvocation {
  const args = ['hooks', provider, verb, ...(scope === 'user' ? [USER_WIDE_FLAG] : [])].join(' ');
  return { args, scopes: shell.servesBothScopes ? ['user', 'project'] : [scope], shell };
}

/** On every system, these run libra if it can be found, and always succeed. */
export function hookCommands(invocation: HookInvocation): Commands {
  const { windowsField: field, mayBeCmd } = invocation.shell;
  const [sh, powerShell] = [shCommand(invocation), powerShellCommand(invocation)];
  if (field) {
    const command = mayBeCmd ? cmdOrPowerShell(cmdCommand(invocation), powerShell) : powerShell;
    return { command: sh, windows: { field, command } };
  }
  return { command: shOrPowerShell(sh, powerShell, mayBeCmd ? withCmd(cmdCommand(invocation)) : undefined) };
}

/**
 * Tries the libra on PATH, and starts no other process if that works. A hook fails only before it has read its
 * payload, as when PATH has no Node or too old a one, so a launcher can then take its place.
 */
export function shCommand({ args, scopes, shell }: HookInvocation): string {
  const start = shell.projectVariable ? `cd "$${shell.projectVariable}"; ` : '';
  const folders = { user: '$u', project: `$(${start}${FIND_COMMON_DIR})` };
  const calls = scopes.map((scope) => `"${folders[scope]}/${LAUNCHER}" ${args}`).join(' || ');
  const launch = (scopes.includes('user') ? SET_USER_FOLDER.sh : '') + calls;
  const fallback = shell.kind === 'account' ? `/bin/sh -c '${launch}'` : `{ ${launch}; }`;
  const answer = shell.answer ? `echo ${JSON.stringify(shell.answer)}; ` : '';
  return `${answer}command -v libra >/dev/null && libra ${args} || ${fallback} 2>/dev/null || true`;
}

/**
 * Runs the first that exists. A launcher comes first, because npm's `libra.cmd` looks for Node in the working
 * directory. `-Type Application` passes over npm's `libra.ps1`, which the execution policy may forbid.
 */
function powerShellCommand({ args, scopes, shell }: HookInvocation): string {
  const launchers = scopes.map((scope) => `${scope === 'user' ? '$u' : '.git'}/${LAUNCHER}.cmd`);
  const programs = `gcm ${[...launchers, 'libra'].join(', ')} -Type Application -ea 0`;
  // With no pipe into it, the program inherits stdin, and PowerShell cannot change the encoding.
  const call = `& $l ${args}`;
  const piped = `$OutputEncoding = [Text.Encoding]::UTF8; ${PIPED_INPUT} | ${call}`;
  const run = shell.embedsPayload ? `if (${PIPED_INPUT}) { ${piped} } else { ${call} }` : call;
  const answer = shell.answer ? `echo "${shell.answer.replaceAll('"', '""')}"; ` : '';
  const start = scopes.includes('user') ? SET_USER_FOLDER.powerShell : '';
  return `${answer}${start}foreach ($l in ${programs}) { ${run}; break }; exit 0`;
}

/** It has no quotes, which agents escape in a way that cmd.exe does not read. So it cannot name the user's launcher. */
export function cmdCommand({ args, scopes, shell }: HookInvocation): string {
  const programs = scopes.includes('project') ? ['libra', `.git/${LAUNCHER}.cmd`.replaceAll('/', '\\')] : ['libra'];
  const calls = programs.map((program) => `call ${program} ${args} 2>nul`).join(' || ');
  return `${shell.answer ? `echo ${shell.answer}& ` : ''}${calls} & exit 0`;
}

const CALL = String.raw` +hooks +([\w-]+) +([\w-]+)`;
const GUARD = String.raw`(?:command -v libra .*(?:;|&&) *)?`;
const PROGRAM = String.raw`(?:npx (?:-\S+ )*)?(?:(?:[^\s"';&|]*[/\\])?libra(?:\.exe|\.cmd)?|["'][^"']*[/\\]libra(?:\.exe|\.cmd)?["'])`;
const TAIL = String.raw`(?: +(?:-[\w-]+|\d?>&\d|\d?> ?/dev/null))*(?: *\|\| *(?:true|exit 0))?`;
const OWN_COMMANDS = [
  String.raw`(?:set \w+.*'; \{ )?(?:echo \S+; )?command -v libra >/dev/null && libra${CALL} .* 2>/dev/null \|\| true(?: \\'; \})?`,
  `${GUARD}${PROGRAM}${CALL}${TAIL}`,
].map((form) => new RegExp(`^${form}$`));

/** The verb of a command that only calls libra's hook, in any form. One that does more belongs to the user. */
export function verbOf(command: string, provider: string): string | undefined {
  const [, called, verb] = OWN_COMMANDS.map((form) => form.exec(command.trim())).find(Boolean) ?? [];
  return called === provider ? verb : undefined;
}
