import { join } from 'node:path';
import { hookCommand, MCP_COMMAND, type Shell } from '../../hookfile/command.ts';
import type { HookVerb } from '../../model/event.ts';
import { userHome } from '../../support/home.ts';
import { mcpFileRegistrar } from '../install-mcp.ts';
import { isInstalled } from '../install-presence.ts';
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

export const installer: Installer = pluginInstaller({
  provider: PROVIDER,
  path: '.opencode/plugins/libra.js',
  source: pluginSource(hookCommand(PROVIDER, '"$1"', SHELL)),
  hooks: EVENTS.map(([event, verb]) => ({
    event,
    verb,
    command: hookCommand(PROVIDER, verb, SHELL),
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
  isPresent: (env) =>
    isInstalled(PROVIDER, join(env.XDG_DATA_HOME || join(userHome(env), '.local/share'), PROVIDER), env),
});
