import { agents, findAgent, uninstallOnly } from '../agents/registry.ts';
import { captureHook } from '../capture/hook.ts';
import type { HookCall } from '../capture/place-hook.ts';
import { EXIT, LibraError, messageOf } from '../model/errors.ts';
import { HOOK_VERBS } from '../model/event.ts';
import { USER_WIDE_FLAG } from '../settings/recorded.ts';
import type { GlobalFlags } from '../support/global-flags.ts';
import { directoryOf } from './directory.ts';
import { formatError, formatResult } from './envelope.ts';
import { oneLine } from '../text/printable.ts';

type HookArguments = Pick<HookCall, 'agent' | 'verb' | 'scope'>;

export interface HookOutcome {
  readonly exitCode: 0 | 1;
  readonly stdout?: string;
  readonly stderr?: string;
}

/**
 * `libra hooks <provider> <verb>`, parsed by hand because clipanion takes longer to load than a hook may run.
 * Agents read stdout as instructions and other exit codes as a veto,
 * so this gives stdout only for `--json`, and exits 0 or 1.
 */
export async function runHooks(flags: GlobalFlags, call: Omit<HookCall, keyof HookArguments>): Promise<HookOutcome> {
  const { args, json, quiet } = flags;
  try {
    const result = await captureHook({ ...call, cwd: directoryOf(flags, call.cwd), ...parseArguments(args) });
    if (json) return { exitCode: 0, stdout: `${formatResult('hooks', result).toString()}\n` };
    return {
      exitCode: 0,
      stderr: result.skipped && !quiet ? `libra: not recorded: ${oneLine(result.skipped)}\n` : undefined,
    };
  } catch (error) {
    if (error instanceof LibraError && error.exitCode === EXIT.problem)
      return { exitCode: 1, stderr: formatError(error, json) };
    return { exitCode: 0, stderr: `libra: not recorded: ${oneLine(messageOf(error))}\n` };
  }
}

function parseArguments([, provider = '', word, ...extra]: readonly string[]): HookArguments {
  if (uninstallOnly.some(({ name }) => name === provider)) {
    throw new LibraError('uninstall-only', `libra does not capture ${provider}, and this hook is stale`, {
      hint: `Run \`libra agent remove ${provider}\` to take it out.`,
      exitCode: EXIT.problem,
    });
  }
  const agent = findAgent(provider);
  const verb = HOOK_VERBS.find((known) => known === word);
  const scope = extra.includes(USER_WIDE_FLAG) ? 'user' : 'project';
  if (agent && verb && extra.every((flag) => flag === USER_WIDE_FLAG)) return { agent, verb, scope };
  throw new LibraError('usage', 'usage: libra hooks <provider> <verb>, with the payload on stdin', {
    hint: [
      `Providers: ${agents.map((known) => known.provider).join(', ')}.`,
      `Verbs: ${HOOK_VERBS.join(', ')}.`,
      'Agents run this command themselves; `libra enable` sets that up.',
    ],
    exitCode: EXIT.problem,
  });
}
