import { Command, Option } from 'clipanion';
import { EXIT } from '../../../model/errors.ts';
import { LibraCommand } from '../../command.ts';

export class ScrubCommand extends LibraCommand {
  static override paths = [['agent', 'scrub']];
  static override usage = Command.Usage({
    category: 'Share',
    description: "Redact stored sessions again with today's rules",
    details:
      'A session that loses something is rewritten with no history. The next push replaces the old text on the remote.',
    examples: [
      ['After adding a pattern to .libra.json', '$0 scrub'],
      ['See first what a new pattern would touch', '$0 scrub --dry-run'],
    ],
  });

  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would be rewritten, and change nothing' });
  ids = Option.Rest({ name: 'ID...' });

  async execute(): Promise<number> {
    const { scrub } = await import('../../../features/sharing/scrub.ts');
    const { skippedLines } = await import('./exchange-view.ts');
    const { renderScrub } = await import('./removal-view.ts');
    const { output } = this.context;
    const result = await scrub(this.repository(), {
      ids: await this.withoutLast(this.ids),
      dryRun: this.dryRun,
      onProgress: output.progress,
    });
    await this.print(result, renderScrub);
    for (const line of skippedLines(result.skipped, 'not scanned')) output.warn(line);
    return result.skipped.length > 0 ? EXIT.problem : EXIT.ok;
  }
}
