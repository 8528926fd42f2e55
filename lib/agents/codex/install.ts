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
import type { Env } from '../../support/environment.ts';
import { isObject } from '../../support/json.ts';
import { compareHooks, hooksFor, installedHooks } from '../install-hooks.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import type { Finding, Installer } from '../installer.ts';
import { codexHome } from './home.ts';
import { changeTables, parseConfig, tablesAt } from './install-config.ts';
import { mcpRegistrar } from './install-mcp.ts';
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

export const installer: Installer = {
  isPresent: (env) => isInstalled('codex', codexHome(env), env),
  isUsed: (env) => hasContent(join(codexHome(env), 'sessions')),
  mcp: mcpRegistrar((env) => filesOf(env).config.path),

  enable(plan, repository) {
    const files = filesOf(repository.env);
    const { home, hookFile, config } = files;
    const receipt = readReceipt(plan, config) ?? newReceipt(plan, config);
    const text = configAfter(plan, files, () => installHooks(plan, hookFile, hooks));
    writeWithEntries(plan, config, text, receipt);
    // Codex keeps keys in this file, and makes it private too.
    plan.write(config.path, text, { mode: 0o600 });
    plan.write(optInPath(repository, NAME), '', { mode: 0o600 });
    register(plan, home, resolveLinks(optInPath(repository, NAME)));
  },

  disable(plan, repository) {
    const files = filesOf(repository.env);
    const { home, hookFile, config } = files;
    const optIn = optInPath(repository, NAME);
    const wasEnabled = plan.read(optIn) !== undefined;
    plan.write(optIn, undefined);
    const { remaining, gone } = unregister(plan, home, resolveLinks(optIn));
    if (remaining.length > 0) {
      if (wasEnabled) plan.notes.push(`Codex's hooks stay for ${remaining.map(repositoryOf).join(', ')}.`);
      return;
    }
    const text = configAfter(plan, files, () => uninstallHooks(plan, hookFile));
    if (text !== (plan.read(config.path) ?? '') || readReceipt(plan, config)) writeWithoutEntries(plan, config, text);
    for (const path of gone.map(repositoryOf)) {
      plan.notes.push(`${path} is gone. If it has moved and should still record Codex, enable it again there.`);
    }
  },

  inspect(plan, repository) {
    const optIn = optInPath(repository, NAME);
    if (plan.read(optIn) === undefined) return { enabled: false, local: true, hooks: [], findings: [] };
    const files = filesOf(repository.env);
    const { home, hookFile, config } = files;
    const document = openHookFile(plan, hookFile);
    const { config: settings } = parseConfig(config.path, plan.read(config.path) ?? '');
    const findings = [
      ...compareHooks(document, hookFile, hooks),
      ...trustFindings(
        tablesAt(config.path, settings, STATES),
        hookFile.path,
        entriesOf(document, hookFile),
        config.path,
      ),
      ...obstacles(files, document.get([]) as object, settings),
      ...(knownOptIns(plan, home).includes(resolveLinks(optIn)) ? [] : [unregistered(optIn)]),
    ];
    return { enabled: true, local: true, hooks: installedHooks(document, hookFile, SHELL), findings };
  },
};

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
