import { join } from 'node:path';
import { OWN_NAME } from '../../hookfile/entries.ts';
import { userHome } from '../../support/home.ts';
import { mcpFileRegistrar, STDIO_ENTRY } from '../install-mcp.ts';
import { isInstalled } from '../install-presence.ts';
import { hookFileInstaller } from '../install-project.ts';
import type { Installer } from '../installer.ts';
import { target } from './target.ts';

const PATH = '.agents/hooks.json';

export const installer: Installer = hookFileInstaller({
  provider: 'antigravity',
  path: PATH,
  format: target,
  shell: { kind: 'posix' },
  isPresent: (env) => isInstalled('agy', join(userHome(env), '.gemini/antigravity-cli'), env),
  mcp: mcpFileRegistrar({ path: '.agents/mcp_config.json', section: 'mcpServers', entry: STDIO_ENTRY }),
  // `PreToolUse` is a gate, where any answer denies or approves the tool, so libra stays off it.
  subscriptions: [
    { event: 'PreInvocation', verb: 'prompt' },
    { event: 'PostToolUse', verb: 'tool-use' },
    { event: 'Stop', verb: 'stop' },
  ],
  obstacles(document, _, { workTree }) {
    if (document.get([OWN_NAME, 'enabled']) !== false) return [];
    const message = `"enabled" is false for libra's hooks`;
    return [{ kind: 'disabled', file: join(workTree, PATH), message, remedy: 'Remove that setting.' }];
  },
});
