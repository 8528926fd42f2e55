import { Command } from 'clipanion';
import { usageError } from '../../../model/errors.ts';
import { valueOption } from '../../flags.ts';
import { CountingCommand } from './counting.ts';
import { deliver, renderDelivery } from './deliver.ts';

export class ReportCommand extends CountingCommand {
  static override paths = [['agent', 'report']];
  static override usage = Command.Usage({
    category: 'Read',
    description: 'Chart spend, commits and activity on one page',
    examples: [
      ['All sessions', '$0 report -o report.html'],
      ['The last 30 days', '$0 report --since 30d -o report.html'],
    ],
  });

  file = valueOption('-o,--output FILE', 'The HTML file to write, or - for standard output (required)');

  async execute(): Promise<void> {
    if (this.file === undefined) {
      throw usageError('the report needs a file to go to', 'Run `libra report -o report.html`.');
    }
    const { readReport } = await import('../../../features/stats/report.ts');
    const { reportPage } = await import('../../../features/stats/page/page.ts');
    const { countCommits } = await import('../../../features/attribution/totals.ts');
    const { renderPage } = await import('../../../pages/page.ts');
    using scope = await this.scope(this.allRepositories);
    const filter = this.filter();
    const { report, comparison } = await readReport(scope, filter);
    const commits = await countCommits(scope, comparison, filter);
    const page = renderPage(reportPage({ report, comparison, commits, scope, filter }));
    const { totals, period, periods, repositories } = report;
    const problems = [...new Set(scope.problems)];
    const delivery = deliver(page, this.file, this.context.cwd);
    await this.print(
      {
        ...delivery,
        by: period,
        totals,
        groups: periods,
        ...(this.allRepositories && { repositories }),
        comparison: { ...comparison, ...commits },
        problems,
      },
      renderDelivery,
    );
    for (const problem of problems) this.context.output.warn(problem);
  }
}
