import { join, resolve } from 'node:path';
import type { Shell } from '../../hookfile/command.ts';
import { entriesOf, openHookFile, type HookEntry, type HookFile } from '../../hookfile/entries.ts';
import { installHooks, uninstallHooks } from '../../hookfile/merge.ts';
import { resolveLinks, type Plan } from '../../hookfile/plan.ts';
import {
  newReceipt,
  writeWithEntries,
  readReceipt,
  writeWithoutEntries,
  type ManagedFile,
} from '../../hookfile/receipts.ts';
import { optInPath } from '../../git/local.ts';
import { globalFolders } from '../../settings/recorded.ts';
import type { Env } from '../../support/environment.ts';
import { isObject } from '../../support/json.ts';
import { compareHooks, hooksFor, installedHooks } from '../install-hooks.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import type { Finding, HookReport, Installer, UserInstaller } from '../installer.ts';
import { codexHome } from './home.ts';
import { changeTables, parseConfig, tablesAt } from './install-config.ts';
import { mcpRegistrars } from './install-mcp.ts';
import { EXIT_SECONDS, statesAfter, trustFindings } from './install-trust.ts';
import { knownOptIns, register, repositoryOf, unregister } from './install-users.ts';
import { format } from './target.ts';

const NAME = 'codex';
const STATES = ['hooks', 'state'];
const SHELL: Shell = { kind: 'account', windowsField: 'commandWindows', mayBeCmd: true, servesBothScopes: true };

const hooks = hooksFor(NAME, SHELL, [
  { event: 'SessionStart', verb: 'session-start' },
  { event: 'UserPromptSubmit', verb: 'prompt' },
  { event: 'PreToolUse', verb: 'tool-use', async: true },
  { event: 'PostToolUse', verb: 'tool-use', async: true },
  { event: 'PreCompact', verb: 'compaction' },
  { event: 'SubagentStart', verb: 'subagent-start' },
  { event: 'SubagentStop', verb: 'subagent-end' },
  { event: 'Stop', verb: 'stop' },
  { event: 'Interrupt', verb: 'stop', seconds: EXIT_SECONDS },
  { event: 'SessionEnd', verb: 'session-end', seconds: EXIT_SECONDS },
]);

interface Files {
  readonly home: string;
  readonly hookFile: HookFile;
  readonly config: ManagedFile;
}

const mcp = mcpRegistrars((env) => filesOf(env).config.path);

/** The hooks stay while `enable --global` or any repository relies on them. */
const user: UserInstaller = {
  mcp: mcp.user,
  enable: install,
  disable: (plan, env) => release(plan, env, undefined, globalFolders(env, NAME) !== undefined),
  inspect,
};

export const installer: Installer = {
  isPresent: (env) => isInstalled('codex', codexHome(env), env),
  isUsed: (env) => hasContent(join(codexHome(env), 'sessions')),
  hasPersonalFile: true,
  mcp: mcp.project,
  user,

  enable(plan, repository) {
    install(plan, repository.env);
    plan.write(optInPath(repository, NAME), '', { mode: 0o600 });
    register(plan, filesOf(repository.env).home, resolveLinks(optInPath(repository, NAME)));
  },

  disable(plan, repository) {
    const { env } = repository;
    const optIn = optInPath(repository, NAME);
    const wasEnabled = plan.read(optIn) !== undefined;
    plan.write(optIn, undefined);
    if (globalFolders(env, NAME)) unregister(plan, filesOf(env).home, resolveLinks(optIn));
    else release(plan, env, resolveLinks(optIn), wasEnabled);
  },

  inspect(plan, repository) {
    const optIn = optInPath(repository, NAME);
    if (plan.read(optIn) === undefined) return { enabled: false, local: true, hooks: [], findings: [] };
    const report = inspect(plan, repository.env);
    const isKnown = knownOptIns(plan, filesOf(repository.env).home).includes(resolveLinks(optIn));
    const findings = [...report.findings, ...(isKnown ? [] : [unregistered(optIn)])];
    return { ...report, enabled: true, local: true, findings };
  },
};

function install(plan: Plan, env: Env): void {
  const files = filesOf(env);
  const { hookFile, config } = files;
  const receipt = readReceipt(plan, config) ?? newReceipt(plan, config);
  const text = configAfter(plan, files, () => installHooks(plan, hookFile, hooks));
  writeWithEntries(plan, config, text, receipt);
  // Codex keeps keys in this file, and makes it private too.
  plan.write(config.path, text, { mode: 0o600 });
}

/** Removes the hooks, unless a repository other than that of `optIn` still opts in. */
function release(plan: Plan, env: Env, optIn: string | undefined, wasEnabled: boolean): void {
  const files = filesOf(env);
  const { home, hookFile, config } = files;
  const { remaining, gone } = unregister(plan, home, optIn);
  if (remaining.length > 0) {
    if (wasEnabled) plan.notes.push(`Codex's hooks stay for ${remaining.map(repositoryOf).join(', ')}.`);
    return;
  }
  const text = configAfter(plan, files, () => uninstallHooks(plan, hookFile));
  if (text !== (plan.read(config.path) ?? '') || readReceipt(plan, config)) writeWithoutEntries(plan, config, text);
  for (const path of gone.map(repositoryOf)) {
    plan.notes.push(`${path} is gone. If it has moved and should still record Codex, enable it again there.`);
  }
}

function inspect(plan: Plan, env: Env): HookReport {
  const files = filesOf(env);
  const { hookFile, config } = files;
  const document = openHookFile(plan, hookFile);
  const { config: settings } = parseConfig(config.path, plan.read(config.path) ?? '');
  const states = tablesAt(config.path, settings, STATES);
  const findings = [
    ...compareHooks(document, hookFile, hooks),
    ...trustFindings(states, hookFile.path, entriesOf(document, hookFile), config.path),
    ...obstacles(files, document.get([]) as object, settings),
  ];
  return { hooks: installedHooks(document, hookFile, SHELL), findings };
}

/** Trust is keyed by path, and Codex resolves links in CODEX_HOME but not in its default. */
function filesOf(env: Env): Files {
  const home = env.CODEX_HOME ? resolveLinks(resolve(env.CODEX_HOME)) : codexHome(env);
  const receiptsPath = join(home, 'libra-receipts.json');
  return {
    home,
    hookFile: { path: join(home, 'hooks.json'), receiptsPath, format, provider: NAME, keepsPositions: true },
    config: { path: join(home, 'config.toml'), receiptsPath },
  };
}

/** Runs an edit of hooks.json, and gives the config.toml that goes with the result. */
function configAfter(plan: Plan, { hookFile, config }: Files, edit: () => void): string {
  const entries = (): HookEntry[] => entriesOf(openHookFile(plan, hookFile), hookFile);
  const before = entries();
  edit();
  const text = plan.read(config.path) ?? '';
  return changeTables(config.path, text, STATES, (states) => statesAfter(states, hookFile.path, before, entries()));
}

function obstacles({ hookFile, config }: Files, root: object, { features }: Record<string, unknown>): Finding[] {
  const findings: Finding[] = [];
  const stray = Object.keys(root).find((key) => key !== 'hooks' && key !== 'description');
  if (stray !== undefined) {
    const message = `the key "${stray}" makes Codex ignore the whole file`;
    findings.push({ kind: 'disabled', file: hookFile.path, message, remedy: 'Remove that key.' });
  }
  if (isObject(features) && features.hooks === false) {
    const message = '`hooks = false` under [features] switches every hook off';
    findings.push({ kind: 'disabled', file: config.path, message, remedy: 'Remove that line.' });
  }
  return findings;
}

function unregistered(file: string): Finding {
  const message = 'this repository was moved or copied, so disabling Codex in another would remove its hooks';
  return { kind: 'stale', file, message };
}
