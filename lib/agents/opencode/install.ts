import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MCP_COMMAND, type Shell } from '../../hookfile/command.ts';
import type { HookVerb } from '../../model/event.ts';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';
import { scopedCommand } from '../install-hooks.ts';
import { mcpFileRegistrar } from '../install-mcp.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import { pluginInstaller } from '../install-project.ts';
import type { Installer } from '../installer.ts';
import { pluginSource } from './plugin.ts';

const PROVIDER = 'opencode';
const SHELL: Shell = { kind: 'posix' };

const EVENTS: readonly (readonly [event: string, verb: HookVerb])[] = [
  ['session.created', 'session-start'],
  ['chat.message', 'prompt'],
  ['message.part.updated', 'tool-use'],
  ['session.compacted', 'compaction'],
  ['session.idle', 'stop'],
  ['dispose', 'session-end'],
];

const dataFolder = (env: Env): string => join(env.XDG_DATA_HOME || join(userHome(env), '.local/share'), PROVIDER);
const configFolder = (env: Env): string => join(env.XDG_CONFIG_HOME || join(userHome(env), '.config'), PROVIDER);

export const installer: Installer = pluginInstaller({
  provider: PROVIDER,
  path: '.opencode/plugins/libra.js',
  userWidePath: (env) => join(configFolder(env), 'plugins', 'libra.js'),
  source: (scope) => pluginSource(scopedCommand(PROVIDER, '"$1"', SHELL, scope)),
  hooks: (scope) =>
    EVENTS.map(([event, verb]) => ({
      event,
      verb,
      command: scopedCommand(PROVIDER, verb, SHELL, scope),
      shell: SHELL,
      async: verb !== 'prompt',
    })),
  mcp: mcpFileRegistrar({
    path: '.opencode/opencode.json',
    section: 'mcp',
    entry: { type: 'local', command: MCP_COMMAND },
    // OpenCode writes `$schema` into a file that lacks it.
    format: { allowsComments: true, preamble: { $schema: 'https://opencode.ai/config.json' } },
  }),
  isPresent: (env) => isInstalled(PROVIDER, dataFolder(env), env),
  isUsed: (env) => existsSync(join(dataFolder(env), 'opencode.db')) || hasContent(join(dataFolder(env), 'storage')),
});
