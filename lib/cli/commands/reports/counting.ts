import type { Sessions } from '../../../sessions/sessions.ts';
import type { Account } from '../../../usage/account.ts';
import type { StatsFilter } from '../../../features/stats/accounts.ts';
import { LibraCommand } from '../../command.ts';
import { agentOption, momentOption, valueOption } from '../../flags.ts';

interface Counted {
  readonly accounts: readonly Account[];
  readonly filter: StatsFilter;
  readonly problems: readonly string[];
}

/** A command that adds up sessions, and the flags that choose which. */
export abstract class CountingCommand extends LibraCommand {
  agent = agentOption();
  since = momentOption('--since WHEN', 'Only the work since an age (7d) or a date (2027-01-31)');
  branch = valueOption('--branch NAME', 'Only the work on this branch');

  protected async count(sessions: Sessions): Promise<Counted> {
    const filter = { agent: this.agent, since: this.since, branch: this.branch };
    const { readAccounts } = await import('../../../features/stats/accounts.ts');
    const accounts = await readAccounts(sessions, filter);
    const partial = accounts.filter(({ about }) => about.skipped > 0).map(({ about }) => about.id);
    const problems = [
      ...sessions.problems,
      ...partial.map(
        (id) => `part of session ${id} cannot be read and is not counted; \`libra agent session show\` says why`,
      ),
    ];
    for (const problem of problems) this.context.output.warn(problem);
    return { accounts, filter, problems };
  }
}
