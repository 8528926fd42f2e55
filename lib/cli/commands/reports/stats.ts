import { Command } from 'clipanion';
import { GROUPINGS } from '../../../usage/groupings.ts';
import { choiceOption } from '../../flags.ts';
import { CountingCommand } from './counting.ts';

export class StatsCommand extends CountingCommand {
  static override paths = [['agent', 'stats']];
  static override usage = Command.Usage({
    category: 'Read',
    description: 'Add up turns, tool calls, tokens and cost',
    examples: [
      ['Day by day', '$0 stats'],
      ['What each model cost in the last 30 days', '$0 stats --by model --since 30d'],
      ['The costliest sessions on a branch', '$0 stats --by session --branch main'],
    ],
  });

  by = choiceOption('--by GROUP', 'What each row is (default: day, or with --all-repos, repository)', GROUPINGS);

  async execute(): Promise<void> {
    const by = this.by ?? (this.allRepositories ? 'repository' : 'day');
    const { countUsage } = await import('../../../features/stats/count.ts');
    const { usageRowsOf, statsOf } = await import('../../../usage/totals.ts');
    const { renderStats } = await import('./stats-view.ts');
    using sessions = await this.scope(this.allRepositories || by === 'repository');
    const stats = statsOf(usageRowsOf(await countUsage(sessions, this.filter())), by);
    const { problems } = sessions;
    await this.print({ ...stats, problems }, (_, screen) => renderStats(stats, sessions, screen));
    for (const problem of problems) this.context.output.warn(problem);
  }
}
