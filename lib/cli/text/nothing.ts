import { agents } from '../../agents/registry.ts';
import type { Repository } from '../../git/repository.ts';
import { isRecorded, optedOutAgents } from '../../settings/recorded.ts';

/** What every reading command says when there are no sessions. Across repositories, it has none to ask about. */
export function noSessions({ repository }: { readonly repository?: Repository }): string {
  const command = repository ? enablingCommand(repository) : 'libra enable --global';
  const steps = [
    ...(command ? [[command, 'record the next ones'] as const] : []),
    ['libra import', 'bring in the ones that your agents have kept'] as const,
    ['libra pull', "bring in your teammates'"] as const,
  ];
  const width = Math.max(...steps.map(([step]) => step.length));
  return [
    command ? 'No sessions yet.' : 'No sessions yet. Recording is on, so the next one that you start here will show.',
    '',
    ...steps.map(([step, effect]) => `  ${step.padEnd(width)}   ${effect}`),
  ].join('\n');
}

/** Undefined if some agent is recorded here already. */
function enablingCommand(repository: Repository): string | undefined {
  if (agents.some((agent) => isRecorded(repository, agent, repository.env))) return undefined;
  return optedOutAgents(repository).length > 0 ? 'libra enable --local' : 'libra enable';
}
