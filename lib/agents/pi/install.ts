import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { Plan } from '../../hookfile/plan.ts';
import type { Env } from '../../support/environment.ts';
import type { Subscription } from '../install-hooks.ts';
import { mcpFileRegistrar, STDIO_ENTRY, USER_STDIO_ENTRY, userMcpRegistrar } from '../install-mcp.ts';
import { pluginInstaller } from '../install-plugin.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import { settingIn, trustIn } from '../install-trust.ts';
import type { Finding, Installer } from '../installer.ts';
import { EXTENSION } from './extension.ts';
import { piHome, sessionsFolder } from './home.ts';

const EVENTS: readonly Subscription[] = [
  { event: 'session_start', verb: 'session-start', async: true },
  { event: 'message_end', verb: 'prompt' },
  { event: 'tool_execution_end', verb: 'tool-use', async: true },
  { event: 'session_compact', verb: 'compaction', async: true },
  { event: 'agent_settled', verb: 'stop' },
  { event: 'session_shutdown', verb: 'session-end' },
];

/** By default a server's tools can be called only from a script. */
const exposure = 'direct';

// Pi does not load a file that ends in `.mjs`.
const userWidePath = (env: Env): string => join(piHome(env), 'extensions', 'libra.js');

export const installer: Installer = pluginInstaller({
  provider: 'pi',
  path: '.pi/extensions/libra.js',
  userWidePath,
  subscriptions: EVENTS,
  source: (sender) => sender + EXTENSION,
  mcp: mcpFileRegistrar({ path: '.pi/mcp.json', section: 'mcpServers', entry: { ...STDIO_ENTRY, exposure } }),
  userWideMcp: userMcpRegistrar({
    path: (env) => join(piHome(env), 'mcp.json'),
    section: 'mcpServers',
    entry: { ...USER_STDIO_ENTRY, exposure },
  }),
  isPresent: (env) => isInstalled('pi', piHome(env), env),
  isUsed: (env) => hasContent(sessionsFolder(env)),
  projectObstacles: untrusted,
});

/** The user's own extension loads in any project, and records this one in its place. */
function untrusted(plan: Plan, { workTree, env }: Repository): Finding[] {
  const file = join(piHome(env), 'trust.json');
  const isTrusted =
    trustIn(plan, file, workTree, (folder, answer) => (typeof answer === 'boolean' ? [folder, answer] : undefined)) ??
    settingIn(plan, join(piHome(env), 'settings.json'), ['defaultProjectTrust']) === 'always';
  if (isTrusted || plan.read(userWidePath(env)) !== undefined) return [];
  const message = "Pi does not trust this project, so it does not load libra's extension";
  return [{ kind: 'untrusted', file, message, remedy: 'Start `pi` here and choose Trust, or run /trust in it.' }];
}
