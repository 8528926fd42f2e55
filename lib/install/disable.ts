import type { Agent, RetiredAgent } from '../agents/agent.ts';
import { agentNamed, agents, uninstallOnly } from '../agents/registry.ts';
import { workTreesOf, type Repository } from '../git/repository.ts';
import { applyPlan } from '../hookfile/apply.ts';
import { isTracked } from '../hookfile/exclude.ts';
import { Plan } from '../hookfile/plan.ts';
import { hasOptedOut, isCovered } from '../settings/recorded.ts';
import { isWithin } from '../support/paths.ts';
import { planEach, type SetupResult } from './changes.ts';
import { capturedAgents } from './choose.ts';
import { inspectProject } from './inspect.ts';
import { removeLauncher } from './launcher.ts';
import { optOut, optOutChanges } from './opt-out.ts';

const TEAM_FILES_CHANGED =
  "This changed tracked files, and committing them stops your team's recording too. " +
  'To stop only your own, restore them and run `libra disable --local`.';

export interface DisableResult extends SetupResult {
  /** The names of the agents that this clone has opted out of. */
  readonly opted_out: readonly string[];
}

/**
 * Removes the hooks and the MCP server of the named agents, or of all, and opts out of user-wide hooks that would go
 * on recording. Recorded sessions stay.
 */
export async function disableAgents(
  repository: Repository,
  names: readonly string[],
  { onlyMcp = false } = {},
): Promise<DisableResult> {
  const named = names.map((name) => uninstallOnly.find((agent) => agent.name === name) ?? agentNamed(name));
  const chosen = named.length > 0 ? [...new Set(named)] : [...agents, ...uninstallOnly];
  const plan = new Plan();
  const staying = agents.filter((agent) => !chosen.includes(agent));
  const result = await planEach(plan, chosen, async (agent) => {
    await unregisterMcp(plan, repository, agent, staying);
    if (!onlyMcp) (await agent.installer()).disable(plan, repository);
  });
  const covered = agents.filter((agent) => chosen.includes(agent) && isCovered(repository, agent.name, repository.env));
  if (!onlyMcp && covered.length > 0) optOut(plan, repository, named.length > 0 ? covered : []);
  if (!onlyMcp && (await changesTrackedFile(repository, result))) plan.notes.push(TEAM_FILES_CHANGED);
  applyPlan(plan);
  if (!(await isAnyEnabled(repository))) {
    const cleanUp = new Plan();
    removeLauncher(cleanUp, repository);
    applyPlan(cleanUp);
  }
  const files = [...result.files, ...optOutChanges(plan, repository)];
  return { ...result, files, warnings: [], opted_out: optedOut(repository, chosen) };
}

/** Opts this clone out, in all its work trees, and leaves every hook where it is. */
export function disableLocally(repository: Repository, names: readonly string[]): DisableResult {
  const named = capturedAgents(names);
  const chosen = named.length > 0 ? named : agents;
  const before = optedOut(repository, chosen);
  const plan = new Plan();
  optOut(plan, repository, named);
  applyPlan(plan);
  return {
    agents: chosen.map(({ name, label }) => ({ name, label, changed: !before.includes(name) })),
    files: optOutChanges(plan, repository),
    warnings: [],
    notes: [],
    opted_out: optedOut(repository, chosen),
  };
}

function optedOut(repository: Repository, chosen: readonly (Agent | RetiredAgent)[]): string[] {
  return agents
    .filter((agent) => chosen.includes(agent) && hasOptedOut(repository, agent.name))
    .map(({ name }) => name);
}

async function changesTrackedFile(repository: Repository, { files }: Pick<SetupResult, 'files'>): Promise<boolean> {
  const inside = files.filter(({ path }) => isWithin(path, repository.workTree));
  return (await Promise.all(inside.map(({ path }) => isTracked(repository, path)))).includes(true);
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
    if ((await other.installer()).mcp !== mcp || !(await inspectProject(other, repository, { quick: true })).mcp)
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
      if ((await inspectProject(agent, { ...repository, workTree }, { quick: true })).enabled) return true;
    }
  }
  return false;
}
