import type { Agent } from '../agents/agent.ts';
import type { EnableOptions } from '../agents/installer.ts';
import { agentNamed, agents, uninstallOnly } from '../agents/registry.ts';
import type { Repository } from '../git/repository.ts';
import { applyPlan } from '../hookfile/apply.ts';
import { Plan } from '../hookfile/plan.ts';
import { EXIT, LibraError } from '../model/errors.ts';
import type { Env, Invocation } from '../support/environment.ts';
import { planEach, type SetupResult } from './changes.ts';
import { inspectAgent } from './inspect.ts';
import { writeLauncher } from './launcher.ts';

export interface EnableRequest extends EnableOptions, Pick<Invocation, 'self'> {
  /** With none, the agents that are installed on this machine. */
  readonly names: readonly string[];
  /** Register the MCP server too. One that was registered before is kept and mended either way. */
  readonly mcp?: boolean;
}

export interface EnableResult extends SetupResult {
  /** The names of the agents that have the MCP server. */
  readonly mcp: readonly string[];
}

/** Installs or mends the agents' hooks. If any file cannot be parsed, none is changed. */
export async function enableAgents(repository: Repository, request: EnableRequest): Promise<EnableResult> {
  const { names, self, local } = request;
  if (repository.workTree === repository.gitDir) {
    throw new LibraError('bare-repository', `${repository.workTree} is a bare repository`, {
      hint: 'Run this in the work tree that the agent works in.',
    });
  }
  const chosen = names.length > 0 ? [...new Set(names.map(capturedAgent))] : await presentAgents(repository.env);
  const plan = new Plan();
  const result = await planEach(plan, chosen, async (agent) => {
    const installer = await agent.installer();
    await installer.enable(plan, repository, { local });
    const registration = request.mcp ? { local } : installer.mcp?.inspect(plan, repository);
    if (registration) await installer.mcp?.register(plan, repository, registration);
  });
  writeLauncher(plan, repository, self);
  applyPlan(plan);
  const inspections = await Promise.all(chosen.map((agent) => inspectAgent(agent, repository)));
  const mcp = chosen.filter((_, index) => inspections[index]?.mcp).map(({ name }) => name);
  return { ...result, mcp, warnings: inspections.flatMap(({ findings }) => findings) };
}

function capturedAgent(name: string): Agent {
  const retired = uninstallOnly.find((agent) => agent.name === name);
  if (!retired) return agentNamed(name);
  throw new LibraError('uninstall-only', `libra does not capture ${retired.label}: ${name} is uninstall-only`, {
    hint: `Run \`libra agent remove ${name}\` to clean out old hooks.`,
    exitCode: EXIT.usage,
  });
}

async function presentAgents(env: Env): Promise<Agent[]> {
  const installers = await Promise.all(agents.map((agent) => agent.installer()));
  const present = agents.filter((_, index) => installers[index]?.isPresent(env));
  if (present.length > 0) return present;
  throw new LibraError('no-agent-found', 'found no coding agent on this machine', {
    hint: `Name one with --agent: ${agents.map(({ name }) => name).join(', ')}.`,
  });
}
