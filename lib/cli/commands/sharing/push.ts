import { Command, Option } from 'clipanion';
import { EXIT } from '../../../model/errors.ts';
import { ExchangeCommand } from './exchange.ts';

export class PushCommand extends ExchangeCommand {
  static override paths = [['agent', 'push']];
  static override usage = Command.Usage({
    category: 'Share',
    description: 'Send sessions to a git remote',
    details: "What goes out is first scanned again with today's rules. Only refs under refs/libra/traces are written.",
    examples: [
      ['See what would go, and where', '$0 agent push --dry-run'],
      ['Share one session', '$0 agent push 5d1b'],
      ['Send all to another remote', '$0 agent push --remote backup'],
    ],
  });

  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would go, and change nothing' });

  async execute(): Promise<number> {
    const { push } = await import('../../../features/sharing/push.ts');
    const { renderPush, skippedLines } = await import('./exchange-view.ts');
    const result = await push(this.repository(), { ...this.options(), dryRun: this.dryRun });
    await this.print(result, renderPush);
    for (const line of skippedLines([...result.skipped, ...result.failed], 'not pushed'))
      this.context.output.warn(line);
    return result.failed.length > 0 ? EXIT.problem : EXIT.ok;
  }
}
