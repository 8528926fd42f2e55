import { dirname, join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { Plan } from '../../hookfile/plan.ts';
import type { Env } from '../../support/environment.ts';
import { hookFileInstaller } from '../install-hook-file.ts';
import { switchedOff } from '../install-hooks.ts';
import { commonMcpFile, USER_STDIO_ENTRY, userMcpRegistrar } from '../install-mcp.ts';
import { hasContent, isInstalled } from '../install-presence.ts';
import { settingIn, trustIn } from '../install-trust.ts';
import type { Finding, Installer } from '../installer.ts';
import { projectsFolder, qwenHome } from './home.ts';

const PATH = '.qwen/settings.json';
const SWITCH = ['disableAllHooks'];

const userWidePath = (env: Env): string => join(qwenHome(env), 'settings.json');

export const installer: Installer = hookFileInstaller({
  provider: 'qwen',
  path: PATH,
  userWidePath,
  format: {
    form: 'envelope',
    // Qwen Code writes `$version` into a file that lacks it.
    preamble: { $version: 4 },
    toolEvents: ['PostToolUse', 'PostToolUseFailure'],
    // Older versions read every limit as milliseconds, and newer ones any of 1000 or more.
    time: { unit: 'milliseconds', fractions: false },
    allowsComments: true,
  },
  shell: { kind: 'posix', mayBeCmd: true },
  isPresent: (env) => isInstalled('qwen', qwenHome(env), env),
  isUsed: (env) => hasContent(projectsFolder(env)),
  mcp: commonMcpFile,
  userWideMcp: userMcpRegistrar({
    path: userWidePath,
    section: 'mcpServers',
    entry: USER_STDIO_ENTRY,
    format: { allowsComments: true },
  }),
  // Qwen Code may skip or kill a hook that it does not wait for. The transcript has those calls too.
  subscriptions: [
    { event: 'SessionStart', verb: 'session-start' },
    { event: 'UserPromptSubmit', verb: 'prompt' },
    { event: 'PostToolUse', verb: 'tool-use', async: true },
    { event: 'PostToolUseFailure', verb: 'tool-use', async: true },
    { event: 'PostCompact', verb: 'compaction' },
    { event: 'SubagentStart', verb: 'subagent-start' },
    { event: 'SubagentStop', verb: 'subagent-end' },
    { event: 'Stop', verb: 'stop' },
    { event: 'StopFailure', verb: 'stop' },
    { event: 'SessionEnd', verb: 'session-end' },
  ],
  obstacles: (document) => (document.get(SWITCH) === true ? [switchedOff(document.file)] : []),
  projectObstacles(plan, repository) {
    const [project, user] = [join(repository.workTree, PATH), userWidePath(repository.env)];
    const isOff = settingIn(plan, project, SWITCH) === undefined && settingIn(plan, user, SWITCH) === true;
    return [...(isOff ? [switchedOff(user)] : []), ...untrusted(plan, repository)];
  },
});

function untrusted(plan: Plan, { workTree, env }: Repository): Finding[] {
  if (settingIn(plan, userWidePath(env), ['security', 'folderTrust', 'enabled']) !== true) return [];
  const file = env.QWEN_CODE_TRUSTED_FOLDERS_PATH || join(qwenHome(env), 'trustedFolders.json');
  const isTrusted = trustIn(plan, file, workTree, (folder, answer) =>
    answer === 'TRUST_PARENT' ? [dirname(folder), true] : [folder, answer === 'TRUST_FOLDER'],
  );
  if (isTrusted) return [];
  const message = "Qwen Code does not trust this folder, so it does not run the project's hooks";
  return [{ kind: 'untrusted', file, message, remedy: 'Start `qwen` here and trust the folder, or run /trust in it.' }];
}
