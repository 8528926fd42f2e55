import { agents, uninstallOnly } from '../../agents/registry.ts';
import { globalFolders } from '../../settings/recorded.ts';
import type { Env } from '../../support/environment.ts';

export interface SupportedAgent {
  readonly name: string;
  readonly label: string;
  /** Whether it was found on this machine; null for one that libra does not look for. */
  readonly present: boolean | null;
  /** Whether it has had a session on this machine. */
  readonly used: boolean | null;
  /** Where its hooks are kept; null for an agent whose stale hooks libra only removes. */
  readonly scope: 'project' | 'user' | null;
  /** The folders that `enable --global` records, with none for every folder; null if it is not enabled so. */
  readonly global: readonly string[] | null;
  /** `find` is whether `import` finds its sessions without `--path`. */
  readonly supports: Readonly<Record<'capture' | 'import' | 'find' | 'resume' | 'global', boolean>>;
}

export async function listAgents(env: Env): Promise<SupportedAgent[]> {
  const captured = agents.map(async (agent): Promise<SupportedAgent> => {
    const installer = await agent.installer();
    const used = installer.isUsed(env);
    return {
      name: agent.name,
      label: agent.label,
      present: used || installer.isPresent(env),
      used,
      scope: agent.userWide ? 'user' : 'project',
      global: globalFolders(env, agent.name) ?? null,
      supports: {
        capture: true,
        import: 'transcripts' in agent,
        find: 'transcripts' in agent && !agent.importNeedsPath,
        resume: 'resumer' in agent,
        global: installer.user !== undefined,
      },
    };
  });
  const supports = { capture: false, import: false, find: false, resume: false, global: false };
  const unknown = { present: null, used: null, scope: null, global: null };
  const retired = uninstallOnly.map(({ name, label }) => ({ name, label, ...unknown, supports }));
  return [...(await Promise.all(captured)), ...retired];
}
