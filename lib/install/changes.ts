import type { Agent, RetiredAgent } from '../agents/agent.ts';
import type { Finding } from '../agents/installer.ts';
import type { Edit, Plan } from '../hookfile/plan.ts';

export interface FileChange {
  readonly path: string;
  readonly change: 'created' | 'updated' | 'removed';
  readonly agent: string;
}

/** What enable or disable did. */
export interface SetupResult {
  readonly agents: readonly { readonly name: string; readonly label: string; readonly changed: boolean }[];
  readonly files: readonly FileChange[];
  /** What still stands in the way of recording. */
  readonly warnings: readonly Finding[];
  readonly notes: readonly string[];
}

/** Has each agent add to one plan, and tells whose edit is whose. */
export async function planEach<Chosen extends Agent | RetiredAgent>(
  plan: Plan,
  chosen: readonly Chosen[],
  step: (agent: Chosen) => Promise<void>,
): Promise<Omit<SetupResult, 'warnings'>> {
  const files: FileChange[] = [];
  for (const agent of chosen) {
    await step(agent);
    const added = plan.edits.filter(({ internal, path }) => !internal && !files.some((file) => file.path === path));
    files.push(...added.map((edit) => fileChange(edit, agent.name)));
  }
  const agents = chosen.map(({ name, label }) => ({ name, label, changed: files.some(({ agent }) => agent === name) }));
  return { agents, files, notes: plan.notes };
}

export function fileChange({ path, before, after }: Edit, agent: string): FileChange {
  if (before === undefined) return { path, change: 'created', agent };
  return { path, change: after === undefined ? 'removed' : 'updated', agent };
}

/** Plans one of the lists that lib/settings/recorded.ts reads. Undefined removes it. */
export function writeLines(plan: Plan, path: string, lines: readonly string[] | undefined): void {
  plan.write(path, lines?.map((line) => `${line}\n`).join(''), { mode: 0o600 });
}
