import { existsSync, readFileSync, statSync } from 'node:fs';
import type { Agent, RetiredAgent } from '../agents/agent.ts';
import type { Finding, HookReport, Inspection, InspectOptions, McpRegistration } from '../agents/installer.ts';
import type { Repository } from '../git/repository.ts';
import { UnparseableFile } from '../hookfile/errors.ts';
import { Plan } from '../hookfile/plan.ts';
import { optInPath } from '../git/local.ts';
import { hasOptedOut, isCovered, type Scope } from '../settings/recorded.ts';
import type { Env } from '../support/environment.ts';
import { inspectLauncher } from './launcher.ts';

/** How an agent stands in one repository, with every scope taken into account. */
export interface AgentSetup extends Inspection {
  /** Whose hooks record it here. `project` is also a repository's opt-in to an agent that has only user-wide hooks. */
  readonly scopes: readonly Scope[];
  readonly optedOut: boolean;
}

type Report = HookReport & Pick<Inspection, 'mcp'>;

const OFF: Inspection = { enabled: false, local: true, hooks: [], findings: [] };

/**
 * What is installed for an agent, and what is wrong with it. Enabling it again mends each finding that has no `remedy`:
 * globally if the finding's scope is `user`, and otherwise with the inspection's `local`.
 */
export async function inspectAgent(
  agent: Agent,
  repository: Repository,
  options?: InspectOptions,
): Promise<AgentSetup> {
  const { env } = repository;
  if (hasOptedOut(repository, agent.name)) return { ...OFF, scopes: [], optedOut: true };
  const project = await inspectProject(agent, repository, options);
  const scopes: Scope[] = project.enabled ? ['project'] : [];
  if (!isCovered(repository, agent.name, env)) {
    const launcher = project.enabled ? inspectLauncher(new Plan(), repository) : [];
    return { ...project, findings: [...project.findings, ...launcher], scopes, optedOut: false };
  }
  const user = await inspectUserWide(agent, env, { ...options, repository });
  // The user-wide hooks stand in for any that the project lacks, as in a new clone or linked work tree.
  const isNews = ({ kind, file, message }: Finding): boolean =>
    kind !== 'missing' && !user.findings.some((other) => other.file === file && other.message === message);
  return {
    enabled: true,
    local: project.local,
    hooks: user.hooks,
    mcp: user.mcp === true || project.mcp,
    findings: [...user.findings, ...project.findings.filter(isNews)],
    scopes: [...scopes, 'user'],
    optedOut: false,
  };
}

/** What the repository has by itself, whether or not it has opted out. */
export async function inspectProject(
  agent: Agent | RetiredAgent,
  repository: Repository,
  options?: InspectOptions,
): Promise<Inspection> {
  // A user-wide agent is off without the opt-in, and loading its installer would slow `status` for nothing.
  if ('provider' in agent && agent.userWide && !existsSync(optInPath(repository, agent.name))) return OFF;
  const plan = new Plan();
  try {
    const installer = await agent.installer();
    const inspection = await installer.inspect(plan, repository, options);
    return inspection.enabled ? withMcp(inspection, () => installer.mcp?.inspect(plan, repository)) : inspection;
  } catch (error) {
    if (!(error instanceof UnparseableFile)) throw error;
    // A user-wide agent's files are read only for a repository that opted in.
    const enabled = 'provider' in agent && (agent.userWide ?? mentionsHooks(error.file));
    return { ...OFF, enabled, findings: [unparseable(error)] };
  }
}

/** The hooks that `enable --global` installed. */
export async function inspectUserWide(agent: Agent, env: Env, options?: InspectOptions): Promise<Report> {
  const plan = new Plan();
  const { user } = await agent.installer();
  let report: Report = OFF;
  try {
    if (user) report = withMcp(await user.inspect(plan, env, options), () => user.mcp?.inspect(plan, env));
  } catch (error) {
    if (!(error instanceof UnparseableFile)) throw error;
    report = { hooks: [], findings: [unparseable(error)] };
  }
  const findings = [...report.findings, ...inspectLauncher(plan, { user: env })];
  return { ...report, findings: findings.map((finding) => ({ ...finding, scope: 'user' })) };
}

function withMcp<Given extends HookReport>(report: Given, inspect: () => McpRegistration | undefined): Given & Report {
  const lacking = (finding: Finding): Given & Report => ({
    ...report,
    mcp: false,
    findings: [...report.findings, { ...finding, kind: 'mcp' }],
  });
  try {
    const registration = inspect();
    if (!registration || registration.isPresent) return { ...report, mcp: registration !== undefined };
    const message = "libra's MCP server is gone, though it was never disabled";
    return lacking({ kind: 'mcp', file: registration.file, message });
  } catch (error) {
    if (!(error instanceof UnparseableFile)) throw error;
    return lacking(unparseable(error));
  }
}

function unparseable({ file, reason }: UnparseableFile): Finding {
  return { kind: 'unparseable', file, message: reason, remedy: 'Mend that file.' };
}

export function mentionsHooks(file: string): boolean {
  return statSync(file, { throwIfNoEntry: false })?.isFile() === true && readFileSync(file).includes('libra hooks ');
}
