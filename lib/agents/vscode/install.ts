import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { userHome } from '../../support/home.ts';
import { hookFileInstaller } from '../install-hook-file.ts';
import { mcpFileRegistrar, STDIO_ENTRY } from '../install-mcp.ts';
import { hasContent } from '../install-presence.ts';
import type { Installer } from '../installer.ts';
import { AGENT_FOLDER, storageFolders, userFolders } from './storage.ts';

export const installer: Installer = hookFileInstaller({
  provider: 'vscode',
  path: '.github/hooks/libra-vscode.json',
  userWidePath: (env) => join(userHome(env), '.copilot', 'hooks', 'libra-vscode.json'),
  // A CLI reads the same folders, and rejects a file without a version.
  format: { form: 'flat', preamble: { version: 1 }, toolEvents: [], time: { unit: 'seconds', fractions: false } },
  shell: { kind: 'posix', windowsField: 'powershell' },
  // Many have the editor and never use its agent.
  isPresent: (env) =>
    userFolders(env).some((user) => existsSync(join(user, 'globalStorage', AGENT_FOLDER.toLowerCase()))),
  isUsed: (env) => storageFolders(env).some((storage) => hasContent(join(storage, AGENT_FOLDER))),
  mcp: mcpFileRegistrar({
    path: '.vscode/mcp.json',
    section: 'servers',
    entry: { type: 'stdio', ...STDIO_ENTRY },
    format: { allowsComments: true },
  }),
  // `PreToolUse` decides whether a tool may run, so libra stays off it.
  subscriptions: [
    { event: 'SessionStart', verb: 'session-start' },
    { event: 'UserPromptSubmit', verb: 'prompt' },
    { event: 'PostToolUse', verb: 'tool-use' },
    { event: 'PreCompact', verb: 'compaction' },
    { event: 'SubagentStart', verb: 'subagent-start' },
    { event: 'SubagentStop', verb: 'subagent-end' },
    { event: 'Stop', verb: 'stop' },
  ],
});
