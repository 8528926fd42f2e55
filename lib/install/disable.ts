import { agentNamed, agents, uninstallOnly } from '../agents/registry.ts';
import { workTreesOf, type Repository } from '../git/repository.ts';
import { applyPlan } from '../hookfile/apply.ts';
import { Plan } from '../hookfile/plan.ts';
import { planEach, type SetupResult } from './changes.ts';
import { inspectAgent } from './inspect.ts';
import { removeLauncher } from './launcher.ts';

/** Removes the hooks of the named agents, or of all. Recorded sessions stay. */
export async function disableAgents(repository: Repository, names: readonly string[]): Promise<SetupResult> {
  const named = names.map((name) => uninstallOnly.find((agent) => agent.name === name) ?? agentNamed(name));
  const chosen = named.length > 0 ? [...new Set(named)] : [...agents, ...uninstallOnly];
  const plan = new Plan();
  const result = await planEach(plan, chosen, async (agent) => (await agent.installer()).disable(plan, repository));
  applyPlan(plan);
  if (!(await isAnyEnabled(repository))) {
    const cleanUp = new Plan();
    removeLauncher(cleanUp, repository);
    applyPlan(cleanUp);
  }
  return { ...result, warnings: [] };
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
