import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MCP_COMMAND, USER_MCP_COMMAND } from '../../hookfile/command.ts';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';
import type { Subscription } from '../install-hooks.ts';
import { mcpFileRegistrar, userMcpRegistrar } from '../install-mcp.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import { pluginInstaller } from '../install-project.ts';
import type { Installer } from '../installer.ts';
import { senderHooks, senderSource } from '../plugin-sender.ts';
import { PLUGIN } from './plugin.ts';

const PROVIDER = 'opencode';

const EVENTS: readonly Subscription[] = [
  { event: 'session.created', verb: 'session-start', async: true },
  { event: 'chat.message', verb: 'prompt' },
  { event: 'message.part.updated', verb: 'tool-use', async: true },
  { event: 'session.compacted', verb: 'compaction', async: true },
  { event: 'session.idle', verb: 'stop', async: true },
  { event: 'dispose', verb: 'session-end', async: true },
];

const SERVERS = {
  section: 'mcp',
  // OpenCode writes `$schema` into a file that lacks it.
  format: { allowsComments: true, preamble: { $schema: 'https://opencode.ai/config.json' } },
};

const dataFolder = (env: Env): string => join(env.XDG_DATA_HOME || join(userHome(env), '.local/share'), PROVIDER);
const configFolder = (env: Env): string => join(env.XDG_CONFIG_HOME || join(userHome(env), '.config'), PROVIDER);

export const installer: Installer = pluginInstaller({
  provider: PROVIDER,
  path: '.opencode/plugins/libra.js',
  userWidePath: (env) => join(configFolder(env), 'plugins', 'libra.js'),
  source: (scope) => senderSource(PROVIDER, scope) + PLUGIN,
  hooks: (scope) => senderHooks(PROVIDER, scope, EVENTS),
  mcp: mcpFileRegistrar({
    ...SERVERS,
    path: '.opencode/opencode.json',
    entry: { type: 'local', command: MCP_COMMAND },
  }),
  userWideMcp: userMcpRegistrar({
    ...SERVERS,
    path: (env) => join(configFolder(env), 'opencode.json'),
    entry: { type: 'local', command: USER_MCP_COMMAND },
  }),
  isPresent: (env) => isInstalled(PROVIDER, dataFolder(env), env),
  isUsed: (env) => existsSync(join(dataFolder(env), 'opencode.db')) || hasContent(join(dataFolder(env), 'storage')),
});
