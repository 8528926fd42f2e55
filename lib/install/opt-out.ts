import type { Agent } from '../agents/agent.ts';
import { agents } from '../agents/registry.ts';
import { localPath } from '../git/local.ts';
import type { Repository } from '../git/repository.ts';
import type { Plan } from '../hookfile/plan.ts';
import { pastOptOuts } from '../settings/past-opt-outs.ts';
import { EVERY_AGENT, hasOptedOut, optedOutAgents, optOutChangedAt } from '../settings/recorded.ts';
import { fileChange, writeLines, type FileChange } from './changes.ts';

const pathOf = (repository: Repository): string => localPath(repository, 'opted-out');

/** Has this clone record nothing of the chosen agents, or with none of any, whatever hooks fire in it. */
export function optOut(plan: Plan, repository: Repository, chosen: readonly Agent[]): void {
  const names = new Set([...optedOutAgents(repository), ...chosen.map(({ name }) => name)]);
  changeTo(plan, repository, chosen.length === 0 || names.has(EVERY_AGENT) ? [EVERY_AGENT] : [...names]);
}

/** The reverse of `optOut`. The file stays, even if empty, for `optOutChangedAt`. */
export function optIn(plan: Plan, repository: Repository, chosen: readonly Agent[]): void {
  const out = agents.filter(({ name }) => hasOptedOut(repository, name));
  const staying = out.filter((agent) => chosen.length > 0 && !chosen.includes(agent)).map(({ name }) => name);
  if (staying.length === out.length) return;
  changeTo(plan, repository, staying);
  plan.notes.unshift(
    `This clone had opted out, and ${staying.length > 0 ? 'still does for other agents' : 'no longer does'}.`,
  );
}

function changeTo(plan: Plan, repository: Repository, names: readonly string[]): void {
  const ending = { agents: optedOutAgents(repository), from: optOutChangedAt(repository), to: Date.now() };
  if (ending.agents.length > 0) {
    const all = JSON.stringify([...pastOptOuts(repository), ending]);
    plan.write(localPath(repository, 'opt-outs.json'), all, { mode: 0o600, internal: true });
  }
  writeLines(plan, pathOf(repository), names);
}

/** The plan's change to the opt-out, if any. That file is every agent's. */
export function optOutChanges(plan: Plan, repository: Repository): FileChange[] {
  return plan.edits.filter(({ path }) => path === pathOf(repository)).map((edit) => fileChange(edit, EVERY_AGENT));
}
