import { dirname, resolve } from 'node:path';
import type { Agent } from '../agents/agent.ts';
import type { UserInstaller } from '../agents/installer.ts';
import { agents, findAgent } from '../agents/registry.ts';
import { applyPlan } from '../hookfile/apply.ts';
import { UnparseableFile } from '../hookfile/errors.ts';
import { Plan } from '../hookfile/plan.ts';
import { userFilesWithReceipts } from '../hookfile/receipts.ts';
import { usageError } from '../model/errors.ts';
import { globalFolders } from '../settings/recorded.ts';
import { userPath } from '../settings/user.ts';
import type { Env, Invocation } from '../support/environment.ts';
import { isFolder } from '../support/files.ts';
import { planEach, writeLines, type SetupResult } from './changes.ts';
import { capturedAgents, findAgents, noAgentFound } from './choose.ts';
import type { EnableResult } from './enable.ts';
import { folderNamed, foldersAfterAdding, foldersAfterRemoving, recordedFolderNamed } from './folders.ts';
import { inspectUserWide, mentionsHooks } from './inspect.ts';
import { removeLauncher, writeLauncher } from './launcher.ts';

export interface GlobalRequest {
  readonly names: readonly string[];
  /** Folders as they were typed. A word that is no folder may name an agent, as it does without `--global`. */
  readonly words?: readonly string[];
  /** To enable: register the MCP server too. To disable: remove only the server. */
  readonly mcp?: boolean;
}

export interface GlobalResult extends SetupResult {
  /** For each agent that has user-wide hooks now, the folders under which they record. An empty list is every folder. */
  readonly folders: Readonly<Record<string, readonly string[]>>;
}

/** Installs or mends user-wide hooks: the named agents', or those of every agent on this machine. */
export async function enableGlobally(
  { cwd, env, self }: Invocation,
  request: GlobalRequest,
): Promise<EnableResult & GlobalResult> {
  const { named, typed } = sortWords(request, cwd);
  const added = typed.map((word) => folderNamed(word, cwd));
  const found = named.length > 0 ? [] : await findAgents(env);
  const isWanted = ({ name }: Agent): boolean => isGlobal(env, name) || found.some((one) => one.name === name);
  const wanted = named.length > 0 ? named : agents.filter(isWanted);
  if (wanted.length === 0) throw noAgentFound();

  const plan = new Plan();
  const installers = await userInstallers(wanted);
  for (const { name, label } of wanted.filter((agent) => !installers.has(agent))) {
    const hint = `Run \`libra enable --agent ${name}\` in each repository.`;
    if (named.length > 0 || installers.size === 0) throw usageError(`${label} has no user-wide hooks`, hint);
    plan.notes.push(`${label} has no user-wide hooks. ${hint}`);
  }
  const result = await planEach(plan, [...installers.keys()], async (agent) => {
    const installer = installers.get(agent);
    await installer?.enable(plan, env);
    if (request.mcp || installer?.mcp?.inspect(plan, env)) await installer?.mcp?.register(plan, env, { local: true });
    writeLines(plan, userPath(env, 'global', agent.name), foldersAfterAdding(env, agent.name, added));
  });
  writeLauncher(plan, { user: env }, self);
  applyPlan(plan);

  const reports = await Promise.all([...installers.keys()].map((agent) => inspectUserWide(agent, env)));
  const mcp = result.agents.filter((_, index) => reports[index]?.mcp).map(({ name }) => name);
  return { ...result, found, mcp, folders: allFolders(env), warnings: reports.flatMap(({ findings }) => findings) };
}

/** Stops recording under some folders, or removes the user-wide hooks. A clone that was enabled by itself stays so. */
export async function disableGlobally({ cwd, env }: Invocation, request: GlobalRequest): Promise<GlobalResult> {
  const { named, typed } = sortWords(request, cwd);
  const installers = await userInstallers(named.length > 0 ? named : agents);
  const recorded = [...installers.keys()].flatMap(({ name }) => globalFolders(env, name) ?? []);
  const removed = typed.map((word) => recordedFolderNamed(word, cwd, recorded));
  if (request.mcp && removed.length > 0) throw usageError('--mcp takes no folder', 'The server is in all or none.');

  const plan = new Plan();
  const result = await planEach(plan, [...installers.keys()], async (agent) => {
    const [installer, path] = [installers.get(agent), userPath(env, 'global', agent.name)];
    const rest = foldersAfterRemoving(env, agent.name, removed);
    if (rest) return writeLines(plan, path, rest);
    try {
      if (!request.mcp) writeLines(plan, path, undefined);
      installer?.mcp?.unregister(plan, env);
      if (!request.mcp) installer?.disable(plan, env);
    } catch (error) {
      // A fault in the settings of an agent that libra never touched is not libra's to report.
      if (!(error instanceof UnparseableFile) || isGlobal(env, agent.name) || mentionsHooks(error.file)) throw error;
    }
  });
  if (agents.every(({ name }) => plan.read(userPath(env, 'global', name)) === undefined)) cleanUp(plan, env);
  applyPlan(plan);
  return { ...result, folders: allFolders(env), warnings: [] };
}

function cleanUp(plan: Plan, env: Env): void {
  removeLauncher(plan, { user: env });
  plan.spareFolders.add(userPath(env, 'global')).add(dirname(userPath(env, 'global')));
  for (const path of userFilesWithReceipts(plan, env).filter(mentionsHooks)) {
    plan.notes.push(
      `${path} still has libra's hooks, which record nothing now. ` +
        'To remove them, run this again with the variable that makes the agent read that file.',
    );
  }
}

function sortWords({ names, words = [] }: GlobalRequest, cwd: string): { named: Agent[]; typed: string[] } {
  const isAgent = (word: string): boolean => findAgent(word) !== undefined && !isFolder(resolve(cwd, word));
  return { named: capturedAgents([...names, ...words.filter(isAgent)]), typed: words.filter((word) => !isAgent(word)) };
}

async function userInstallers(chosen: readonly Agent[]): Promise<Map<Agent, UserInstaller>> {
  const pairs = await Promise.all(chosen.map(async (agent) => [agent, (await agent.installer()).user] as const));
  return new Map(pairs.flatMap(([agent, user]) => (user ? [[agent, user]] : [])));
}

function isGlobal(env: Env, agent: string): boolean {
  return globalFolders(env, agent) !== undefined;
}

function allFolders(env: Env): GlobalResult['folders'] {
  const names = agents.map(({ name }) => name).filter((name) => isGlobal(env, name));
  return Object.fromEntries(names.map((name) => [name, globalFolders(env, name) ?? []]));
}
