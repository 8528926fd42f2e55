import { join } from 'node:path';
import type { Subscription } from '../install-hooks.ts';
import { pluginInstaller } from '../install-plugin.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import type { Finding, HookReport, Installer } from '../installer.ts';
import { clineHome, sessionsFolder } from './home.ts';

const PROVIDER = 'cline';

// `PreToolUse` can cancel a tool, so libra stays off it. `UserPromptSubmit` does not fire for a person's prompts.
const EVENTS: readonly Subscription[] = [
  { event: 'TaskStart', verb: 'prompt', async: true },
  { event: 'PostToolUse', verb: 'tool-use' },
  { event: 'TaskComplete', verb: 'stop', async: true },
  { event: 'TaskCancel', verb: 'stop', async: true },
  { event: 'TaskError', verb: 'stop', async: true },
];

const presence: Pick<Installer, 'isPresent' | 'isUsed'> = {
  isPresent: (env) => isInstalled(PROVIDER, clineHome(env), env),
  isUsed: (env) => hasContent(sessionsFolder(env)),
};

/** A hook is a script that is named after its event. One for Node is the only kind that Cline runs on every system. */
const scripts = EVENTS.map((subscription) => {
  const name = `${subscription.event}.mjs`;
  const path = `.cline/hooks/${name}`;
  const script = pluginInstaller({
    ...presence,
    provider: PROVIDER,
    path,
    userWidePath: (env) => join(clineHome(env), 'hooks', name),
    mode: 0o755,
    subscriptions: [subscription],
    source: (sender) => `#!/usr/bin/env node
${sender}
const { json } = await import('node:stream/consumers');
await sendToLibra('${subscription.verb}', process.cwd(), await json(process.stdin).catch(() => undefined));
`,
  });
  return { ...script, path };
});

const userScripts = scripts.flatMap(({ user }) => user ?? []);

export const installer: Installer = {
  ...presence,
  async enable(...args) {
    for (const script of scripts) await script.enable(...args);
  },
  disable: (...args) => scripts.forEach((script) => script.disable(...args)),
  async inspect(plan, repository) {
    const inspections = await Promise.all(scripts.map(async (script) => script.inspect(plan, repository)));
    const enabled = inspections.some((one) => one.enabled);
    const missing = scripts
      .filter((_, index) => enabled && !inspections[index]?.enabled)
      .map(({ path }): Finding => ({
        kind: 'missing',
        file: join(repository.workTree, path),
        message: "libra's hook is missing",
      }));
    return {
      enabled,
      local: inspections.some(({ local }) => local),
      ...joined([...inspections, { hooks: [], findings: missing }]),
    };
  },
  user: {
    async enable(...args) {
      for (const script of userScripts) await script.enable(...args);
    },
    disable: (...args) => userScripts.forEach((script) => script.disable(...args)),
    inspect: async (...args) => joined(await Promise.all(userScripts.map(async (script) => script.inspect(...args)))),
  },
};

function joined(reports: readonly HookReport[]): HookReport {
  return { hooks: reports.flatMap(({ hooks }) => hooks), findings: reports.flatMap(({ findings }) => findings) };
}
