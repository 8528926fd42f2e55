import { join } from 'node:path';
import { OWN_NAME } from '../../hookfile/entries.ts';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';
import { hookFileInstaller } from '../install-hook-file.ts';
import { mcpFileRegistrar, STDIO_ENTRY, USER_STDIO_ENTRY, userMcpRegistrar } from '../install-mcp.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import type { Installer } from '../installer.ts';
import { target } from './target.ts';

const ownFolder = (env: Env): string => join(userHome(env), '.gemini', 'antigravity-cli');
const configFolder = (env: Env): string => join(userHome(env), '.gemini', 'config');

export const installer: Installer = hookFileInstaller({
  provider: 'antigravity',
  path: '.agents/hooks.json',
  userWidePath: (env) => join(configFolder(env), 'hooks.json'),
  format: target,
  shell: { kind: 'posix', mayBeCmd: true },
  isPresent: (env) => isInstalled('agy', ownFolder(env), env),
  isUsed: (env) => hasContent(join(ownFolder(env), 'brain')),
  mcp: mcpFileRegistrar({ path: '.agents/mcp_config.json', section: 'mcpServers', entry: STDIO_ENTRY }),
  userWideMcp: userMcpRegistrar({
    path: (env) => join(configFolder(env), 'mcp_config.json'),
    section: 'mcpServers',
    entry: USER_STDIO_ENTRY,
  }),
  // `PreToolUse` is a gate, where any answer denies or approves the tool, so libra stays off it.
  subscriptions: [
    { event: 'PreInvocation', verb: 'prompt' },
    { event: 'PostToolUse', verb: 'tool-use' },
    { event: 'Stop', verb: 'stop' },
  ],
  obstacles(document) {
    if (document.get([OWN_NAME, 'enabled']) !== false) return [];
    const message = `"enabled" is false for libra's hooks`;
    return [{ kind: 'disabled', file: document.file, message, remedy: 'Remove that setting.' }];
  },
});
