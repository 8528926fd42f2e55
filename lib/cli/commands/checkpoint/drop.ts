import { Command, Option } from 'clipanion';
import { oneLine } from '../../../text/printable.ts';
import { plural, someOf } from '../../../text/wording.ts';
import { confirm } from '../sharing/confirm.ts';
import { CheckpointCommand } from './base.ts';

export class CheckpointDropCommand extends CheckpointCommand {
  static override paths = [['agent', 'checkpoint', 'drop']];
  static override usage = Command.Usage({
    category: 'Rewind',
    description: 'Delete work trees that rewinds saved',
    details: 'Such a state may be the only copy of your own work, so nothing else removes it. This cannot be undone.',
    examples: [['Once you are sure that you will not undo a rewind', '$0 checkpoint drop 71c2']],
  });

  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask' });
  ids = Option.Rest({ name: 'ID...', required: 1 });

  async execute(): Promise<void> {
    const { dropSavedStates, savedStateOf } = await import('../../../features/checkpoints/drop.ts');
    using sessions = await this.sessionsWithCheckpoints();
    const states = [];
    for (const id of new Set(this.ids)) states.push(savedStateOf(await this.find(sessions, id)));
    const count = plural(states.length, 'saved state');
    const stakes = states.map(({ id, files }) => `  ${id}  ${oneLine(someOf(files, 5))}`);
    if (!this.yes)
      await confirm(this.context, `delete ${count} for good`, ['This may be the only copy of:', ...stakes]);
    await dropSavedStates(this.repository(), states);
    await this.print({ dropped: states.map(({ id }) => id) }, () => `Deleted ${count}.`);
  }
}
