import { Command, Option } from 'clipanion';
import { CheckpointCommand } from './base.ts';

export class CheckpointShowCommand extends CheckpointCommand {
  static override paths = [['agent', 'checkpoint', 'show']];
  static override usage = Command.Usage({
    category: 'Rewind',
    description: "Show a turn's prompt, reply and changed files",
    examples: [['Look one up by the start of its id', '$0 checkpoint show 3fa9']],
  });

  id = Option.String({ name: 'ID' });

  async execute(): Promise<void> {
    const { readCheckpoint } = await import('../../../features/checkpoints/read.ts');
    const { renderCheckpoint } = await import('./show-view.ts');
    using sessions = await this.sessionsWithCheckpoints();
    const { checkpoint, prompt, reply } = await readCheckpoint(sessions, await this.find(sessions, this.id));
    await this.print({ checkpoint, prompt, reply }, renderCheckpoint);
  }
}
