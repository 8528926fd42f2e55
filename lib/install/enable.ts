import type { Agent } from '../agents/agent.ts';
import type { EnableOptions } from '../agents/installer.ts';
import { agentNamed } from '../agents/registry.ts';
import type { Repository } from '../git/repository.ts';
import { applyPlan } from '../hookfile/apply.ts';
import { isTracked } from '../hookfile/exclude.ts';
import { Plan } from '../hookfile/plan.ts';
import { LibraError } from '../model/errors.ts';
import { hasOptedOut, holdsHome, isCovered, optedOutAgents } from '../settings/recorded.ts';
import type { Invocation } from '../support/environment.ts';
import { planEach, type SetupResult } from './changes.ts';
import { capturedAgents, findAgents, noAgentFound, type FoundAgent } from './choose.ts';
import { inspectAgent, inspectProject } from './inspect.ts';
import { writeLauncher } from './launcher.ts';
import { optIn, optOutChanges } from './opt-out.ts';

export interface EnableRequest extends EnableOptions, Pick<Invocation, 'self'> {
  /** With none, the agents that are found on this machine. */
  readonly names: readonly string[];
  /** Register the MCP server too. One that was registered before is kept and mended either way. */
  readonly mcp?: boolean;
}

export interface EnableResult extends SetupResult {
  /** Empty if the agents were named. One that is not among `agents` was left out. */
  readonly found: readonly FoundAgent[];
  /** The names of the agents that have the MCP server. */
  readonly mcp: readonly string[];
}

/** Installs or mends the agents' hooks, and ends an opt-out. If any file cannot be parsed, none is changed. */
export async function enableAgents(repository: Repository, request: EnableRequest): Promise<EnableResult> {
  const named = capturedAgents(request.names);
  refuseUnfit(repository, named);
  const found = named.length > 0 ? [] : await findAgents(repository.env);
  const wasOptedOut = optedOutAgents(repository).length > 0;
  if (named.length + found.length === 0 && !wasOptedOut) throw noAgentFound();
  const chosen = new Map([
    ...named.map((agent): [Agent, EnableOptions] => [agent, request]),
    ...(await chooseAmong(found, repository, request)),
  ]);

  const plan = new Plan();
  const result = await planEach(plan, [...chosen.keys()], async (agent) => {
    const { local } = chosen.get(agent) ?? request;
    const installer = await agent.installer();
    if (!(local && (await onlyOptsIn(agent, repository)))) await installer.enable(plan, repository, { local });
    const registration = request.mcp ? { local } : installer.mcp?.inspect(plan, repository);
    if (registration) await installer.mcp?.register(plan, repository, registration);
  });
  optIn(plan, repository, named);
  for (const { name, label } of found) {
    if (chosen.has(agentNamed(name)) || isCovered(repository, name, repository.env)) continue;
    plan.notes.push(`${label} is left out. \`libra enable --agent ${name}\` adds it.`);
  }
  writeLauncher(plan, repository, request.self);
  applyPlan(plan);
  const inspections = await Promise.all([...chosen.keys()].map((agent) => inspectAgent(agent, repository)));
  const mcp = result.agents.filter((_, index) => inspections[index]?.mcp).map(({ name }) => name);
  const files = [...result.files, ...optOutChanges(plan, repository)];
  return { ...result, files, found, mcp, warnings: inspections.flatMap(({ findings }) => findings) };
}

function refuseUnfit(repository: Repository, named: readonly Agent[]): void {
  const { workTree, gitDir, env } = repository;
  if (workTree === gitDir) {
    throw new LibraError('bare-repository', `${workTree} is a bare repository`, {
      hint: 'Run this in the work tree that the agent works in.',
    });
  }
  if (named.length === 0 && holdsHome(repository, env)) {
    throw new LibraError('home-repository', `the repository here is ${workTree}, which holds your home folder`, {
      hint: [
        'Its hooks would record every session outside a project. For your projects, run `libra enable --global`.',
        'To record this repository all the same, name the agent with --agent.',
      ],
    });
  }
}

/**
 * An agent that was never used gets no new file for the team. It gets hooks where they hide no file of the project
 * from git, and otherwise only on a new machine, where there is nothing else to go by.
 */
async function chooseAmong(
  found: readonly FoundAgent[],
  repository: Repository,
  request: EnableOptions,
): Promise<[Agent, EnableOptions][]> {
  const isAnyUsed = found.some(({ used }) => used);
  const choices = found.map(async ({ name, used }): Promise<[Agent, EnableOptions][]> => {
    const agent = agentNamed(name);
    if (used || request.local) return [[agent, request]];
    const { enabled, local } = await inspectProject(agent, repository, { quick: true });
    if (enabled) return [[agent, { local }]];
    if ((await agent.installer()).hasPersonalFile) return [[agent, { local: true }]];
    const tracked = await Promise.all((agent.projectFiles ?? []).map((file) => isTracked(repository, file)));
    return isAnyUsed || tracked.includes(true) ? [] : [[agent, { local: true }]];
  });
  return (await Promise.all(choices)).flat();
}

/**
 * Whether the end of the opt-out is all that the agent needs. The team's hooks must then stay the team's, and a clone
 * that only user-wide hooks record must still stop with `disable --global`.
 */
async function onlyOptsIn(agent: Agent, repository: Repository): Promise<boolean> {
  if (!hasOptedOut(repository, agent.name)) return false;
  if (isCovered(repository, agent.name, repository.env)) return true;
  if ((await agent.installer()).hasPersonalFile) return false;
  return (await inspectProject(agent, repository, { quick: true })).enabled;
}
