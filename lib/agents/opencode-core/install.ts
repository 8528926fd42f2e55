import { join } from 'node:path';
import { MCP_COMMAND, USER_MCP_COMMAND } from '../../hookfile/command.ts';
import type { Subscription } from '../install-hooks.ts';
import { mcpFileRegistrar, userMcpRegistrar } from '../install-mcp.ts';
import { pluginInstaller, type ProjectPlugin } from '../install-plugin.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import type { Installer } from '../installer.ts';
import { configFolder, databasesOf, dataFolder } from './home.ts';
import { PLUGIN } from './plugin.ts';

interface Program extends Pick<ProjectPlugin, 'faultOf'> {
  /** Its command, which is also the name of its folders and of its settings file. */
  readonly program: string;
  /** The address that it writes into a settings file which has no `$schema`. */
  readonly schema: string;
  /** Source that follows the shared plugin's. */
  readonly pluginEnding?: string;
}

const EVENTS: readonly Subscription[] = [
  { event: 'session.created', verb: 'session-start', async: true },
  { event: 'chat.message', verb: 'prompt' },
  { event: 'message.part.updated', verb: 'tool-use', async: true },
  { event: 'session.compacted', verb: 'compaction', async: true },
  { event: 'session.idle', verb: 'stop', async: true },
  { event: 'dispose', verb: 'session-end', async: true },
];

export function installerOf({ program, schema, pluginEnding = '', faultOf }: Program): Installer {
  const servers = { section: 'mcp', format: { allowsComments: true, preamble: { $schema: schema } } };
  return pluginInstaller({
    provider: program,
    path: `.${program}/plugins/libra.js`,
    userWidePath: (env) => join(configFolder(program, env), 'plugins', 'libra.js'),
    subscriptions: EVENTS,
    source: (sender) => sender + PLUGIN + pluginEnding,
    faultOf,
    mcp: mcpFileRegistrar({
      ...servers,
      path: `.${program}/${program}.json`,
      entry: { type: 'local', command: MCP_COMMAND },
    }),
    userWideMcp: userMcpRegistrar({
      ...servers,
      path: (env) => join(configFolder(program, env), `${program}.json`),
      entry: { type: 'local', command: USER_MCP_COMMAND },
    }),
    isPresent: (env) => isInstalled(program, dataFolder(program, env), env),
    isUsed: (env) => databasesOf(program, env).length > 0 || hasContent(join(dataFolder(program, env), 'storage')),
  });
}
