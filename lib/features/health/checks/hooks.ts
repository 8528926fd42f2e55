import type { Finding } from '../../../agents/installer.ts';
import { uninstallOnly } from '../../../agents/registry.ts';
import type { Repository } from '../../../git/repository.ts';
import { shortPath } from '../../../install/short-path.ts';
import { disableAgents } from '../../../install/disable.ts';
import { enableAgents } from '../../../install/enable.ts';
import { enableGlobally } from '../../../install/global.ts';
import { inspectProject } from '../../../install/inspect.ts';
import type { Invocation } from '../../../support/environment.ts';
import type { Installation } from '../status.ts';
import { failed, orPassed, passed, repairable, type Check } from './check.ts';

export function checkHooks(repository: Repository, self: Invocation['self'], one: Installation): Check[] {
  const { agent, inspection } = one;
  const name = `${agent.name} hooks`;
  if (inspection.optedOut) return [];
  const names = [agent.name];
  const enable = {
    project: (): unknown => enableAgents(repository, { names, local: inspection.local, self }),
    user: (): unknown => enableGlobally({ cwd: repository.workTree, env: repository.env, self }, { names }),
  };
  const problems = inspection.findings.map((finding) =>
    finding.remedy
      ? failed(name, describe(finding, repository), finding.remedy)
      : repairable(
          name,
          describe(finding, repository),
          finding.kind === 'mcp' ? 'registers it again' : 'installs the hooks again',
          enable[finding.scope ?? 'project'],
        ),
  );
  const notes = [inspection.scopes.includes('user') && 'user-wide', inspection.mcp && 'with the MCP server'];
  return inspection.enabled ? orPassed(problems, name, ['in place', ...notes].filter(Boolean).join(', ')) : problems;
}

export function checkAnyEnabled(installations: readonly Installation[]): Check[] {
  const out = installations.filter(({ inspection }) => inspection.optedOut).map(({ agent }) => agent.label);
  const what = out.length === installations.length ? 'recording' : `recording ${out.join(', ')}`;
  if (out.length > 0) return [passed('hooks', `this clone has opted out of ${what}`)];
  if (installations.some(({ inspection }) => inspection.enabled || inspection.findings.length > 0)) return [];
  return [failed('hooks', "no agent has libra's hooks here, so nothing is recorded", 'Run `libra enable`.')];
}

export async function checkRetired(repository: Repository): Promise<Check[]> {
  const checks = uninstallOnly.map(async (agent) => {
    const remove = (): unknown => disableAgents(repository, [agent.name]);
    const { hooks, findings } = await inspectProject(agent, repository);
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
