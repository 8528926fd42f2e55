import { join } from 'node:path';
import { hookFileInstaller } from '../install-hook-file.ts';
import { commonMcpFile, USER_STDIO_ENTRY, userMcpRegistrar } from '../install-mcp.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import type { Installer } from '../installer.ts';
import { copilotHome, sessionsFolder } from './home.ts';
import { target } from './target.ts';

export const installer: Installer = hookFileInstaller({
  provider: 'copilot',
  path: '.github/hooks/libra.json',
  userWidePath: (env) => join(copilotHome(env), 'hooks', 'libra.json'),
  format: target,
  shell: { kind: 'posix', windowsField: 'powershell' },
  isPresent: (env) => isInstalled('copilot', copilotHome(env), env),
  isUsed: (env) => hasContent(sessionsFolder(env)),
  mcp: commonMcpFile,
  userWideMcp: userMcpRegistrar({
    path: (env) => join(copilotHome(env), 'mcp-config.json'),
    section: 'mcpServers',
    entry: { type: 'stdio', ...USER_STDIO_ENTRY },
  }),
  // `preToolUse` is a gate that denies the tool when its hook fails, so libra stays off it.
  subscriptions: [
    { event: 'sessionStart', verb: 'session-start' },
    { event: 'userPromptSubmitted', verb: 'prompt' },
    { event: 'postToolUse', verb: 'tool-use' },
    { event: 'postToolUseFailure', verb: 'tool-use' },
    { event: 'preCompact', verb: 'compaction' },
    { event: 'subagentStart', verb: 'subagent-start' },
    { event: 'subagentStop', verb: 'subagent-end' },
    { event: 'agentStop', verb: 'stop' },
    { event: 'sessionEnd', verb: 'session-end' },
  ],
  obstacles(document) {
    if (document.get(['disableAllHooks']) !== true) return [];
    const message = '"disableAllHooks" is true, so none of its hooks runs';
    return [{ kind: 'disabled', file: document.file, message, remedy: 'Set it to false.' }];
  },
});
