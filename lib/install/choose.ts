import type { Agent } from '../agents/agent.ts';
import { agentNamed, agents, uninstallOnly } from '../agents/registry.ts';
import { EXIT, LibraError, usageError } from '../model/errors.ts';
import type { Env } from '../support/environment.ts';

/** An agent that is installed on this machine. */
export interface FoundAgent {
  readonly name: string;
  readonly label: string;
  /** Whether it has had a session. */
  readonly used: boolean;
}

export async function findAgents(env: Env): Promise<FoundAgent[]> {
  const found = agents.map(async (agent) => {
    const installer = await agent.installer();
    const used = installer.isUsed(env);
    return used || installer.isPresent(env) ? [{ name: agent.name, label: agent.label, used }] : [];
  });
  return (await Promise.all(found)).flat();
}

export function capturedAgents(names: readonly string[]): Agent[] {
  return [...new Set(names.map(capturedAgent))];
}

export function noAgentFound(): LibraError {
  return new LibraError('no-agent-found', 'found no coding agent on this machine', {
    hint: `Name one with --agent: ${agents.map(({ name }) => name).join(', ')}.`,
  });
}

function capturedAgent(name: string): Agent {
  if (/^[.~]|[\\/]/.test(name))
    throw usageError(`"${name}" is a folder, not an agent`, 'Folders go with --global. For one repository, use -C.');
  const retired = uninstallOnly.find((agent) => agent.name === name);
  if (!retired) return agentNamed(name);
  throw new LibraError('uninstall-only', `libra does not capture ${retired.label}: ${name} is uninstall-only`, {
    hint: `Run \`libra agent remove ${name}\` to clean out old hooks.`,
    exitCode: EXIT.usage,
  });
}
