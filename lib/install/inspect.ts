import { existsSync, readFileSync, statSync } from 'node:fs';
import type { Agent, RetiredAgent } from '../agents/agent.ts';
import type { Finding, Inspection, InspectOptions, McpRegistrar } from '../agents/installer.ts';
import type { Repository } from '../git/repository.ts';
import { UnparseableFile } from '../hookfile/errors.ts';
import { Plan } from '../hookfile/plan.ts';
import { optInPath } from '../git/local.ts';
import { inspectLauncher } from './launcher.ts';

/**
 * What is installed for an agent, and what is wrong with it.
 * Enabling it again with the inspection's `local` mends each finding that has no `remedy`.
 */
export async function inspectAgent(
  agent: Agent | RetiredAgent,
  repository: Repository,
  options?: InspectOptions,
): Promise<Inspection> {
  // A user-wide agent is off without the opt-in, and loading its installer would slow `status` for nothing.
  if ('provider' in agent && agent.userWide && !existsSync(optInPath(repository, agent.name))) {
    return { enabled: false, local: true, hooks: [], findings: [] };
  }
  const plan = new Plan();
  try {
    const installer = await agent.installer();
    const inspection = await installer.inspect(plan, repository, options);
    if (!inspection.enabled) return inspection;
    const { mcp, findings } = inspectMcp(plan, repository, installer.mcp);
    return {
      ...inspection,
      mcp,
      findings: [...inspection.findings, ...findings, ...inspectLauncher(plan, repository)],
    };
  } catch (error) {
    if (!(error instanceof UnparseableFile)) throw error;
    // A user-wide agent's files are read only for a repository that opted in.
    const enabled = 'provider' in agent && (agent.userWide ?? mentionsHooks(error.file));
    return { enabled, local: true, hooks: [], findings: [unparseable(error)] };
  }
}

function inspectMcp(
  plan: Plan,
  repository: Repository,
  registrar: McpRegistrar | undefined,
): Pick<Inspection, 'mcp' | 'findings'> {
  try {
    const registration = registrar?.inspect(plan, repository);
    if (!registration || registration.isPresent) return { mcp: registration !== undefined, findings: [] };
    const message = "libra's MCP server is gone, though it was never disabled";
    return { mcp: false, findings: [{ kind: 'mcp', file: registration.file, message }] };
  } catch (error) {
    if (!(error instanceof UnparseableFile)) throw error;
    return { mcp: false, findings: [{ ...unparseable(error), kind: 'mcp' }] };
  }
}

function unparseable({ file, reason }: UnparseableFile): Finding {
  return { kind: 'unparseable', file, message: reason, remedy: 'Mend that file.' };
}

function mentionsHooks(file: string): boolean {
  return statSync(file, { throwIfNoEntry: false })?.isFile() === true && readFileSync(file).includes('libra hooks ');
}
