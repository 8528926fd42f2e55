import { agents, uninstallOnly } from '../../agents/registry.ts';
import type { Env } from '../../support/environment.ts';

export interface SupportedAgent {
  readonly name: string;
  readonly label: string;
  /** Whether it was found on this machine; null for one that libra does not look for. */
  readonly present: boolean | null;
  /** Where its hooks are kept; null for an agent whose stale hooks libra only removes. */
  readonly scope: 'project' | 'user' | null;
  readonly supports: { readonly capture: boolean; readonly import: boolean; readonly resume: boolean };
}

export async function listAgents(env: Env): Promise<SupportedAgent[]> {
  const captured = agents.map(async (agent): Promise<SupportedAgent> => ({
    name: agent.name,
    label: agent.label,
    present: (await agent.installer()).isPresent(env),
    scope: agent.userWide ? 'user' : 'project',
    supports: { capture: true, import: 'transcripts' in agent, resume: 'resumer' in agent },
  }));
  const supports = { capture: false, import: false, resume: false };
  const retired = uninstallOnly.map(({ name, label }) => ({ name, label, present: null, scope: null, supports }));
  return [...(await Promise.all(captured)), ...retired];
}
