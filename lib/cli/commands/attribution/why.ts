import { Command, Option } from 'clipanion';
import { printableJson } from '../../../support/json.ts';
import { LibraCommand } from '../../command.ts';
import { choiceOption } from '../../flags.ts';
import { noSessions } from '../../text/nothing.ts';

const FORMATS = ['text', 'agent-trace'] as const;

export class WhyCommand extends LibraCommand {
  static override paths = [['agent', 'why']];
  static override usage = Command.Usage({
    category: 'Attribute',
    description: 'Show the reasons behind a commit or a line',
    examples: [
      ['The last commit', '$0 why'],
      ['One line', '$0 why src/app.ts:42'],
      ['Each commit of a branch, as Agent Trace records', '$0 why main..HEAD --format agent-trace'],
    ],
  });

  format = choiceOption('--format FORMAT', 'How to print it (default: text)', FORMATS);
  targets = Option.Rest({ name: 'COMMIT|FILE:LINE...' });

  async execute(): Promise<void> {
    const { cwd, output } = this.context;
    const { reportCommit } = await import('../../../features/attribution/report.ts');
    const { openInputs } = await import('../../../features/attribution/inputs.ts');
    const { explain } = await import('../../../features/attribution/why.ts');
    using sessions = await this.sessions();
    const inputs = await openInputs(sessions);
    const explanations = await explain(inputs, cwd, this.targets.length > 0 ? this.targets : ['HEAD']);
    const data = { commits: explanations.map(reportCommit), problems: sessions.problems };
    if (this.format === 'agent-trace') {
      const records = explanations.map((await import('../../../features/attribution/agent-trace.ts')).traceRecordOf);
      await this.print({ ...data, records }, () => records.map(printableJson).join('\n'));
    } else {
      const { renderWhy } = await import('./why-view.ts');
      await this.print(data, ({ commits }, screen) => renderWhy(commits, sessions, screen));
    }
    for (const problem of sessions.problems) output.warn(problem);
    if (sessions.listing.isEmpty) output.note(`\n${noSessions(sessions)}`);
  }
}
