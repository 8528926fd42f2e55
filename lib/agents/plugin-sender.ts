import { cmdCommand, hookInvocation, shCommand, type Shell } from '../hookfile/command.ts';
import type { Scope } from '../settings/recorded.ts';
import { NO_SEARCH_IN_CWD } from '../support/system.ts';
import { TIME_LIMIT_SECONDS, type Subscription } from './install-hooks.ts';
import type { InstalledHook } from './installer.ts';

/** A plugin starts libra through the shell that Node picks: /bin/sh, or cmd.exe on Windows. */
const SHELL: Shell = { kind: 'posix', mayBeCmd: true };

/**
 * The start of a plugin's source, for an agent that has no command hooks. It defines:
 * - `sendToLibra(verb, directory, payload)`, which queues one hook and resolves when it has run. It never fails.
 * - `libraIsDone()`, which resolves when the queue is empty. Await it as the agent exits, since few wait for handlers.
 */
export function senderSource(provider: string, scope: Scope): string {
  const { command, windowsCommand } = commandsFor(provider, 'VERB', scope);
  return `// Written by \`libra enable\`, and removed by \`libra disable\`. It hands each event to libra, if libra is
// installed, and never fails or changes a tool call.
import { spawn } from 'node:child_process';

const COMMAND =
  process.platform === 'win32'
    ? ${JSON.stringify(windowsCommand)}
    : ${JSON.stringify(command)};

let libraQueue = Promise.resolve();
const libraIsDone = () => libraQueue;

function sendToLibra(verb, cwd, payload) {
  const run = (input) =>
    new Promise((resolve) => {
      const options = { cwd, shell: true, stdio: ['pipe', 'ignore', 'ignore'], timeout: ${TIME_LIMIT_SECONDS * 1000}, windowsHide: true };
      const child = spawn(COMMAND.replaceAll('VERB', verb), options);
      child.on('error', resolve).on('exit', resolve);
      child.stdin.on('error', () => {}).end(input);
    });
  try {
    const input = JSON.stringify(payload);
    libraQueue = libraQueue.then(() => run(input)).catch(() => {});
  } catch {}
  return libraQueue;
}
`;
}

/** The hooks of a plugin that starts with `senderSource`. */
export function senderHooks(
  provider: string,
  scope: Scope,
  subscriptions: readonly Subscription[],
): Omit<InstalledHook, 'file'>[] {
  return subscriptions.map(({ event, verb, async = false }) => ({
    event,
    verb,
    async,
    shell: SHELL,
    ...commandsFor(provider, verb, scope),
  }));
}

function commandsFor(provider: string, verb: string, scope: Scope): Pick<InstalledHook, 'command' | 'windowsCommand'> {
  const invocation = hookInvocation(provider, verb, SHELL, scope);
  return { command: shCommand(invocation), windowsCommand: `set ${NO_SEARCH_IN_CWD}=1& ${cmdCommand(invocation)}` };
}
