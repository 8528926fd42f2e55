import { Command, Option } from 'clipanion';
import { catchInterrupts, CheckpointCommand } from './base.ts';

export class CheckpointRevertCommand extends CheckpointCommand {
  static override paths = [['agent', 'checkpoint', 'revert']];
  static override usage = Command.Usage({
    category: 'Rewind',
    description: 'Take back one turn, and keep all later work',
    details: `
      Without \`--apply\` this only shows what would change. A file that has changed since the turn is merged. On a
      conflict nothing changes, and the files are named. Applying first saves the work tree, and prints how to undo.
    `,
    examples: [
      ['See what taking back a turn would change', '$0 checkpoint revert 3fa9'],
      ['Do it', '$0 checkpoint revert 3fa9 --apply'],
    ],
  });

  id = Option.String({ name: 'ID' });
  apply = Option.Boolean('--apply', false, { description: 'Change the files' });

  async execute(): Promise<void> {
    const { assertTurn } = await import('../../../features/checkpoints/read.ts');
    const { revert } = await import('../../../features/checkpoints/rewind/revert.ts');
    const { renderRevert } = await import('./rewind-view.ts');
    using sessions = await this.sessionsWithCheckpoints();
    const located = await this.find(sessions, this.id);
    assertTurn(located);
    const options = { apply: this.apply, cwd: this.context.cwd, catchInterrupts };
    await this.print(await revert(sessions, located, options), renderRevert);
  }
}
