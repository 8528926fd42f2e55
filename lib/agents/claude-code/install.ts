import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { Shell } from '../../hookfile/command.ts';
import { entriesOf, openHookFile, ownEntries, type HookFile } from '../../hookfile/entries.ts';
import { isTracked, keepOutOfGit } from '../../hookfile/exclude.ts';
import { installHooks, uninstallHooks } from '../../hookfile/merge.ts';
import { resolveLinks, type Plan } from '../../hookfile/plan.ts';
import { readReceipt, repositoryFile, userFile } from '../../hookfile/receipts.ts';
import type { Hook } from '../../hookfile/render.ts';
import { hasCode } from '../../model/errors.ts';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';
import { aboutEvents, compareHooks, hooksFor, installedHooks, switchedOff } from '../install-hooks.ts';
import { commonMcpFile, USER_STDIO_ENTRY, userMcpRegistrar } from '../install-mcp.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import { releaseExclusion, withoutHooks } from '../install-file.ts';
import type { Finding, Installer, UserInstaller } from '../installer.ts';
import { claudeHome } from './home.ts';
import { newerEvents, OLD_EVENTS } from './install-events.ts';
import { target } from './target.ts';

const PROVIDER = 'claude';
const SHARED = '.claude/settings.json';
/** Unlike the shared file, this one is loaded when Claude Code starts in a subdirectory. */
const LOCAL = '.claude/settings.local.json';
const SHELL: Shell = { kind: 'posix', projectVariable: 'CLAUDE_PROJECT_DIR' };

/** Claude Code runs identical commands once, so the two files can overlap. */
const sharedHooks = hooksFor(PROVIDER, SHELL, OLD_EVENTS);

const user: UserInstaller = {
  mcp: userMcpRegistrar({
    path: (env) => join(env.CLAUDE_CONFIG_DIR || userHome(env), '.claude.json'),
    section: 'mcpServers',
    entry: { type: 'stdio', ...USER_STDIO_ENTRY },
  }),
  enable: async (plan, env) => installHooks(plan, userSettings(env), await userHooks(plan, env)),
  disable: (plan, env) => uninstallHooks(plan, userSettings(env)),

  async inspect(plan, env, { quick, repository } = {}) {
    const file = userSettings(env);
    const document = openHookFile(plan, file);
    const project = repository ? projectSettings(repository).filter((one) => isReadable(plan, one)) : [];
    const findings = [
      ...compareHooks(document, file, await userHooks(plan, env, quick)),
      ...allHooksOff(plan, [...project, file]),
      ...foreignFlatEntry(plan, file),
    ];
    return { hooks: installedHooks(document, file, SHELL), findings };
  },
};

export const installer: Installer = {
  isPresent: (env) => isInstalled('claude', claudeHome(env), env),
  isUsed: (env) => hasContent(join(claudeHome(env), 'projects')),
  hasPersonalFile: true,
  mcp: commonMcpFile,
  user,

  async enable(plan, repository, { local }) {
    const shared = settings(repository, SHARED);
    const before = plan.read(shared.path);
    // In the home folder, the shared file is the user's, whose hooks would record every project.
    if (!local && !isSameFile(shared, userSettings(repository.env))) installHooks(plan, shared, sharedHooks);
    if (plan.read(shared.path) !== before) {
      plan.notes.push(`Commit ${SHARED} to record teammates who have libra; the others notice nothing.`);
    }
    installHooks(plan, settings(repository, LOCAL), await localHooks(plan, repository));
    await keepOutOfGit(plan, repository, LOCAL);
  },

  disable(plan, repository) {
    const local = settings(repository, LOCAL);
    const madeByLibra = readReceipt(plan, local)?.folders !== undefined;
    uninstallHooks(plan, settings(repository, SHARED));
    uninstallHooks(plan, local);
    // The user may have added private settings to this file, so git goes on ignoring it.
    if (madeByLibra && plan.read(local.path) !== undefined) return;
    releaseExclusion(plan, repository, { provider: PROVIDER, path: LOCAL });
  },

  async inspect(plan, repository, options) {
    const [shared, local] = [settings(repository, SHARED), settings(repository, LOCAL)];
    const hooks = [shared, local].flatMap((file) => installedHooks(openHookFile(plan, file), file, SHELL));
    if (hooks.length === 0) return withoutHooks(plan, [shared, local], () => !readReceipt(plan, shared));
    const isShared = hooks.some(({ file }) => file === shared.path);
    const findings = [
      ...(isShared ? compareHooks(openHookFile(plan, shared), shared, sharedHooks) : []),
      ...(hooks.some(({ file }) => file === local.path)
        ? compareHooks(openHookFile(plan, local), local, await localHooks(plan, repository, options?.quick))
        : [noLocalHooks(local)]),
      ...obstacles(plan, repository),
    ];
    return { enabled: true, local: !isShared, hooks, findings };
  },
};

function settings(repository: Repository, path: string): HookFile {
  return { ...repositoryFile(repository, path), format: target, provider: PROVIDER };
}

/** The one that takes precedence comes first. */
function projectSettings(repository: Repository): HookFile[] {
  return [LOCAL, SHARED].map((path) => settings(repository, path));
}

function userSettings(env: Env): HookFile {
  return { ...userFile(env, join(claudeHome(env), 'settings.json')), format: target, provider: PROVIDER };
}

function isSameFile(a: HookFile, b: HookFile): boolean {
  return resolveLinks(a.path) === resolveLinks(b.path);
}

function eventsIn(plan: Plan, file: HookFile): string[] {
  return ownEntries(openHookFile(plan, file), file).map(({ event }) => event);
}

async function userHooks(plan: Plan, env: Env, quick = false): Promise<Hook[]> {
  const newer = await newerEvents(quick ? undefined : env, eventsIn(plan, userSettings(env)));
  return hooksFor(PROVIDER, SHELL, [...OLD_EVENTS, ...newer], 'user');
}

async function localHooks(plan: Plan, repository: Repository, quick = false): Promise<Hook[]> {
  const file = settings(repository, LOCAL);
  const installed = eventsIn(plan, file);
  const env = quick ? undefined : repository.env;
  const [newer, tracked] = await Promise.all([newerEvents(env, installed), env && isTracked(repository, LOCAL)]);
  const reachesTeammates = tracked || isSameFile(file, settings(repository, SHARED));
  return reachesTeammates ? sharedHooks : [...sharedHooks, ...hooksFor(PROVIDER, SHELL, newer)];
}

function noLocalHooks({ path }: HookFile): Finding {
  const message = "libra's hooks are missing, so a session that starts in a subdirectory is not recorded";
  return { kind: 'missing', file: path, message };
}

/** Settings of the user's own that stop or double libra's hooks. */
function obstacles(plan: Plan, repository: Repository): Finding[] {
  const project = projectSettings(repository);
  // Read as a project's file, in which the hooks of `enable --global` are not taken for second copies.
  const own = settings(repository, userSettings(repository.env).path);
  const users = isReadable(plan, own) && own.path !== project[1]?.path ? [own] : [];
  return [
    ...allHooksOff(plan, [...project, ...users]),
    ...project.flatMap((file) => foreignFlatEntry(plan, file)),
    ...users.flatMap((file) => secondCopies(plan, file)),
  ];
}

/** Claude Code ignores a file that it cannot parse. */
function isReadable(plan: Plan, file: HookFile): boolean {
  try {
    return Array.isArray(entriesOf(openHookFile(plan, file), file));
  } catch (error) {
    if (hasCode(error, 'unparseable-file', 'EACCES')) return false;
    throw error;
  }
}

function allHooksOff(plan: Plan, files: readonly HookFile[]): Finding[] {
  const switchOf = (file: HookFile): unknown => openHookFile(plan, file).get(['disableAllHooks']);
  const decisive = files.find((file) => switchOf(file) !== undefined);
  return decisive && switchOf(decisive) === true ? [switchedOff(decisive.path)] : [];
}

function foreignFlatEntry(plan: Plan, file: HookFile): Finding[] {
  const entries = entriesOf(openHookFile(plan, file), file);
  if (!entries.some(({ event, inGroup, verb }) => event === 'PreToolUse' && !inGroup && !verb)) return [];
  const message = 'another PreToolUse hook is in the flat form, which makes Claude Code ignore the whole file';
  const remedy = 'Write it as {"hooks": [{"type": "command", "command": "…"}]}.';
  return [{ kind: 'disabled', file: file.path, message, remedy }];
}

function secondCopies(plan: Plan, file: HookFile): Finding[] {
  const copies = ownEntries(openHookFile(plan, file), file).filter(
    (entry) =>
      entry.inGroup && sharedHooks.some(({ event, command }) => event === entry.event && command !== entry.command),
  );
  const findings = aboutEvents('duplicate', file.path, copies, "runs in addition to the project's");
  return findings.map((finding) => ({ ...finding, remedy: 'Remove it from that file.' }));
}
