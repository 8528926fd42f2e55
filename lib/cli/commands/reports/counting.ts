import type { UsageFilter } from '../../../index/usage.ts';
import { LibraCommand } from '../../command.ts';
import { agentOption, allRepositoriesOption, authorOption, momentOption, valueOption } from '../../flags.ts';

/** A command that adds up sessions, and the flags that choose which. */
export abstract class CountingCommand extends LibraCommand {
  agent = agentOption();
  since = momentOption('--since WHEN', 'Only the work since an age (7d) or a date (2027-01-31)');
  until = momentOption('--until WHEN', 'Only the work before an age or a date');
  author = authorOption();
  branch = valueOption('--branch NAME', 'Only the work on this branch');
  allRepositories = allRepositoriesOption();

  protected filter(): UsageFilter {
    return { agent: this.agent, since: this.since, until: this.until, author: this.author, branch: this.branch };
  }
}
