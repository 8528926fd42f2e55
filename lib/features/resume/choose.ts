import { agentNamed } from '../../agents/registry.ts';
import { peekBranch } from '../../git/head.ts';
import { findSummaries, findSummary } from '../../index/sessions.ts';
import { inspectAgent } from '../../install/inspect.ts';
import type { SessionHandle } from '../../sessions/listing.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { stemOf } from '../../store/layout.ts';

/** The latest session on the branch of this name, or else the session with this id. */
export async function sessionToResume(sessions: Sessions, name: string): Promise<SessionHandle> {
  const [latest] = await sessions.query((database) => findSummaries(database, { branch: name }, 1));
  return sessions.resolve(latest ? `${latest.agent}/${latest.id}` : name);
}

/** What would surprise someone who continues the session here, in `agent`. */
export async function resumeWarnings(sessions: Sessions, handle: SessionHandle, agent: string): Promise<string[]> {
  const { repository } = sessions.store;
  const { branches } = await sessions.query((database) => findSummary(database, stemOf(handle)));
  const branch = peekBranch(repository);
  const { enabled } = await inspectAgent(agentNamed(agent), repository);
  const isElsewhere = branches.length > 0 && !branches.includes(branch ?? '');
  return [
    isElsewhere &&
      `the session worked on ${branches.join(', ')}, and you are on ${branch ?? 'no branch'}; switch first to see its files`,
    !enabled &&
      `${agent} is not enabled here, so what follows will not be recorded; run \`libra enable --agent ${agent}\``,
  ].filter((warning) => warning !== false);
}
