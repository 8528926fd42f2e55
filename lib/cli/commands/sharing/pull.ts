import { Command } from 'clipanion';
import { ExchangeCommand } from './exchange.ts';

export class PullCommand extends ExchangeCommand {
  static override paths = [['agent', 'pull']];
  static override usage = Command.Usage({
    category: 'Share',
    description: 'Bring in sessions from a git remote',
    details: 'A session that went on in two places is merged. One that a teammate forgot is forgotten here too.',
    examples: [
      ["Get the team's sessions", '$0 pull'],
      ['Get one, also if it was cleaned away here', '$0 pull 5d1b'],
    ],
  });

  async execute(): Promise<void> {
    const { pull } = await import('../../../features/sharing/pull.ts');
    const { renderPull, skippedLines } = await import('./exchange-view.ts');
    const result = await pull(this.repository(), await this.options());
    await this.print(result, renderPull);
    for (const line of skippedLines(result.skipped, 'skipped')) this.context.output.warn(line);
    for (const problem of result.problems) this.context.output.warn(`skipped: ${problem}`);
  }
}
