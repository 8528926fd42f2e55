import type { Finding } from '../../../agents/installer.ts';
import { uninstallOnly } from '../../../agents/registry.ts';
import type { Repository } from '../../../git/repository.ts';
import { shortPath } from '../../../install/short-path.ts';
import { disableAgents } from '../../../install/disable.ts';
import { enableAgents } from '../../../install/enable.ts';
import { inspectAgent } from '../../../install/inspect.ts';
import type { Invocation } from '../../../support/environment.ts';
import type { Installation } from '../status.ts';
import { failed, orPassed, repairable, type Check } from './check.ts';

export function checkHooks(repository: Repository, self: Invocation['self'], one: Installation): Check[] {
  const { agent, inspection } = one;
  const name = `${agent.name} hooks`;
  const enable = (): unknown => enableAgents(repository, { names: [agent.name], local: inspection.local, self });
  const problems = inspection.findings.map((finding) =>
    finding.remedy
      ? failed(name, describe(finding, repository), finding.remedy)
      : repairable(
          name,
          describe(finding, repository),
          finding.kind === 'mcp' ? 'registers it again' : 'installs the hooks again',
          enable,
        ),
  );
  return inspection.enabled
    ? orPassed(problems, name, inspection.mcp ? 'in place, with the MCP server' : 'in place')
    : problems;
}

export function checkAnyEnabled(installations: readonly Installation[]): Check[] {
  if (installations.some(({ inspection }) => inspection.enabled || inspection.findings.length > 0)) return [];
  return [failed('hooks', "no agent has libra's hooks here, so nothing is recorded", 'Run `libra agent enable`.')];
}

export async function checkRetired(repository: Repository): Promise<Check[]> {
  const checks = uninstallOnly.map(async (agent) => {
    const remove = (): unknown => disableAgents(repository, [agent.name]);
    const { hooks, findings } = await inspectAgent(agent, repository);
    // libra does not capture this agent, so a fault in its settings matters only if they hold libra's hooks.
    return (hooks.length > 0 ? findings : []).map((finding) =>
      repairable(`${agent.name} hooks`, describe(finding, repository), 'removes it', remove),
    );
  });
  return (await Promise.all(checks)).flat();
}

function describe({ file, message }: Finding, repository: Repository): string {
  return `${shortPath(file, repository)}: ${message}`;
}
