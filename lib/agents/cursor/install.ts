import { join } from 'node:path';
import { hookFileInstaller } from '../install-hook-file.ts';
import { mcpFileRegistrar, STDIO_ENTRY, USER_STDIO_ENTRY, userMcpRegistrar } from '../install-mcp.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import type { Installer } from '../installer.ts';
import { cursorHome, projectsFolder } from './home.ts';

export const installer: Installer = hookFileInstaller({
  provider: 'cursor',
  path: '.cursor/hooks.json',
  userWidePath: (env) => join(cursorHome(env), 'hooks.json'),
  format: { form: 'flat', preamble: { version: 1 }, toolEvents: [], time: { unit: 'seconds', fractions: false } },
  // Cursor may take silence for an invalid answer.
  shell: { kind: 'posix', embedsPayload: true, answer: '{}' },
  isPresent: (env) => isInstalled('cursor-agent', cursorHome(env), env),
  isUsed: (env) => hasContent(projectsFolder(env)),
  mcp: mcpFileRegistrar({ path: '.cursor/mcp.json', section: 'mcpServers', entry: STDIO_ENTRY }),
  userWideMcp: userMcpRegistrar({
    path: (env) => join(cursorHome(env), 'mcp.json'),
    section: 'mcpServers',
    entry: USER_STDIO_ENTRY,
  }),
  // `preToolUse`, `subagentStart` and the other `before` events ask for a permission, so libra stays off them.
  // A hook on `afterAgentThought` makes the CLI's turns fail.
  subscriptions: [
    { event: 'sessionStart', verb: 'session-start' },
    { event: 'beforeSubmitPrompt', verb: 'prompt', answer: '{"continue":true}' },
    { event: 'postToolUse', verb: 'tool-use' },
    { event: 'postToolUseFailure', verb: 'tool-use' },
    { event: 'preCompact', verb: 'compaction' },
    { event: 'subagentStop', verb: 'subagent-end' },
    { event: 'stop', verb: 'stop' },
    { event: 'afterAgentResponse', verb: 'stop' },
    { event: 'sessionEnd', verb: 'session-end' },
  ],
});
