import type { Agent, RetiredAgent } from '../agents/agent.ts';
import { agentNamed, agents, uninstallOnly } from '../agents/registry.ts';
import { workTreesOf, type Repository } from '../git/repository.ts';
import { applyPlan } from '../hookfile/apply.ts';
import { Plan } from '../hookfile/plan.ts';
import { planEach, type SetupResult } from './changes.ts';
import { inspectAgent } from './inspect.ts';
import { removeLauncher } from './launcher.ts';

/** Removes the hooks and the MCP server of the named agents, or of all. Recorded sessions stay. */
export async function disableAgents(
  repository: Repository,
  names: readonly string[],
  { onlyMcp = false } = {},
): Promise<SetupResult> {
  const named = names.map((name) => uninstallOnly.find((agent) => agent.name === name) ?? agentNamed(name));
  const chosen = named.length > 0 ? [...new Set(named)] : [...agents, ...uninstallOnly];
  const plan = new Plan();
  const staying = agents.filter((agent) => !chosen.includes(agent));
  const result = await planEach(plan, chosen, async (agent) => {
    await unregisterMcp(plan, repository, agent, staying);
    if (!onlyMcp) (await agent.installer()).disable(plan, repository);
  });
  applyPlan(plan);
  if (!(await isAnyEnabled(repository))) {
    const cleanUp = new Plan();
    removeLauncher(cleanUp, repository);
    applyPlan(cleanUp);
  }
  return { ...result, warnings: [] };
}

/** A file of servers that several agents read keeps libra's while one of them stays enabled. */
async function unregisterMcp(
  plan: Plan,
  repository: Repository,
  agent: Agent | RetiredAgent,
  staying: readonly Agent[],
): Promise<void> {
  const { mcp } = await agent.installer();
  for (const other of staying) {
    if ((await other.installer()).mcp !== mcp || !(await inspectAgent(other, repository, { quick: true })).mcp)
      continue;
    plan.notes.push(`The MCP server stays for ${other.label}, which reads the same file as ${agent.label}.`);
    return;
  }
  mcp?.unregister(plan, repository);
}

/** All work trees share the launcher. */
async function isAnyEnabled(repository: Repository): Promise<boolean> {
  for (const workTree of workTreesOf(repository)) {
    for (const agent of agents) {
      if ((await inspectAgent(agent, { ...repository, workTree })).enabled) return true;
    }
  }
  return false;
}
