import type { Env } from '../../support/environment.ts';
import { findProgram } from '../../support/programs.ts';
import { runProgram } from '../../support/run-program.ts';
import type { Subscription } from '../install-hooks.ts';

/** Before 2.1.101, one event name that Claude Code does not know disables the whole file. Every version knows these. */
export const OLD_EVENTS: readonly Subscription[] = [
  { event: 'SessionStart', verb: 'session-start' },
  { event: 'UserPromptSubmit', verb: 'prompt' },
  { event: 'PreToolUse', verb: 'tool-use', async: true },
  { event: 'PostToolUse', verb: 'tool-use', async: true },
  { event: 'PreCompact', verb: 'compaction' },
  { event: 'SubagentStop', verb: 'subagent-end' },
  { event: 'Stop', verb: 'stop' },
  { event: 'SessionEnd', verb: 'session-end' },
];

/** `since` is the first version that is known to accept the event. */
const NEWER_EVENTS: readonly (Subscription & { readonly since: string })[] = [
  { event: 'SubagentStart', verb: 'subagent-start', since: '2.0.43' },
  { event: 'PostToolUseFailure', verb: 'tool-use', async: true, since: '2.1.50' },
  { event: 'StopFailure', verb: 'stop', since: '2.1.78' },
  { event: 'Interrupt', verb: 'stop', since: '2.1.358' },
  { event: 'PostModelSwitch', verb: 'model-update', since: '2.1.358' },
];

/** The newer events that the installed version knows. If it cannot be asked, those `installed` already stay. */
export async function newerEvents(env: Env | undefined, installed: readonly string[]): Promise<Subscription[]> {
  const version = env && (await installedVersion(env));
  return NEWER_EVENTS.filter(({ event, since }) => (version ? isAtLeast(version, since) : installed.includes(event)));
}

async function installedVersion(env: Env): Promise<string | undefined> {
  const program = findProgram('claude', env);
  if (program === undefined) return undefined;
  const { isSuccess, stdout } = await runProgram(program, ['--version'], { env });
  return isSuccess ? /\d+\.\d+\.\d+/.exec(stdout)?.[0] : undefined;
}

function isAtLeast(version: string, least: string): boolean {
  const wanted = least.split('.');
  const differences = version.split('.').map((part, index) => Number(part) - Number(wanted[index]));
  return (differences.find(Boolean) ?? 0) >= 0;
}
