import { Command, Option } from 'clipanion';
import { catchInterrupts, CheckpointCommand } from './base.ts';

export class CheckpointRewindCommand extends CheckpointCommand {
  static override paths = [['agent', 'checkpoint', 'rewind']];
  static override usage = Command.Usage({
    category: 'Rewind',
    description: 'Bring the work tree back to a checkpoint',
    details: `
      Without \`--apply\` this only shows what would change. Applying first saves the present work tree as a checkpoint,
      and prints how to undo. Ignored files, nested repositories, HEAD and the index are never changed.
    `,
    examples: [
      ['See what going back to the end of a turn would change', '$0 checkpoint rewind 3fa9'],
      ['Take back that turn and all that followed', '$0 checkpoint rewind 3fa9 --before --apply'],
      ['Get one file back as it was before the turn', '$0 checkpoint rewind 3fa9 --before --apply -- src/app.ts'],
    ],
  });

  id = Option.String({ name: 'ID' });
  before = Option.Boolean('--before', false, { description: "Go to just before the turn's prompt, not to its end" });
  apply = Option.Boolean('--apply', false, { description: 'Change the files' });
  files = Option.Rest({ name: 'PATH...' });

  async execute(): Promise<void> {
    const { rewind } = await import('../../../features/checkpoints/rewind/rewind.ts');
    const { renderRewind, warningsOf } = await import('./rewind-view.ts');
    using sessions = await this.sessionsWithCheckpoints();
    const options = {
      before: this.before,
      apply: this.apply,
      paths: this.files,
      cwd: this.context.cwd,
      catchInterrupts,
    };
    const result = await rewind(sessions, await this.find(sessions, this.id), options);
    const warnings = warningsOf(result);
    await this.print({ ...result, warnings }, (data, screen) => renderRewind(data, this.files, screen));
    for (const warning of warnings) this.context.output.warn(warning);
  }
}
