import { existsSync, readFileSync, statSync } from 'node:fs';
import type { Agent, RetiredAgent } from '../agents/agent.ts';
import type { Inspection, InspectOptions } from '../agents/installer.ts';
import type { Repository } from '../git/repository.ts';
import { UnparseableFile } from '../hookfile/errors.ts';
import { Plan } from '../hookfile/plan.ts';
import { optInPath } from '../store/local.ts';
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
    const inspection = await (await agent.installer()).inspect(plan, repository, options);
    if (!inspection.enabled) return inspection;
    return { ...inspection, findings: [...inspection.findings, ...inspectLauncher(plan, repository)] };
  } catch (error) {
    if (!(error instanceof UnparseableFile)) throw error;
    const finding = {
      kind: 'unparseable',
      file: error.file,
      message: error.reason,
      remedy: 'Mend that file.',
    } as const;
    // A user-wide agent's files are read only for a repository that opted in.
    const enabled = 'provider' in agent && (agent.userWide ?? mentionsHooks(error.file));
    return { enabled, local: true, hooks: [], findings: [finding] };
  }
}

function mentionsHooks(file: string): boolean {
  return statSync(file, { throwIfNoEntry: false })?.isFile() === true && readFileSync(file).includes('libra hooks ');
}
