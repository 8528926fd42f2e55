import { Command, Option } from 'clipanion';
import { CheckpointCommand } from './base.ts';

export class CheckpointDiffCommand extends CheckpointCommand {
  static override paths = [['agent', 'checkpoint', 'diff']];
  static override usage = Command.Usage({
    category: 'Rewind',
    description: 'Show what a turn changed, as a patch',
    examples: [
      ['The redacted patch that the trace holds', '$0 checkpoint diff 3fa9'],
      ['All of it, from the snapshots in this clone', '$0 checkpoint diff 3fa9 --raw'],
    ],
  });

  id = Option.String({ name: 'ID' });
  raw = Option.Boolean('--raw', false, { description: 'Unredacted and uncapped; needs the snapshots' });

  async execute(): Promise<void> {
    const { assertTurn, readCheckpoint } = await import('../../../features/checkpoints/read.ts');
    const { remarksOn, renderPatch } = await import('./diff-view.ts');
    using sessions = await this.sessionsWithCheckpoints();
    const located = await this.find(sessions, this.id);
    assertTurn(located);
    const { checkpoint, patch: redacted } = await readCheckpoint(sessions, located);
    const patch = this.raw
      ? await (await import('../../../features/checkpoints/raw-patch.ts')).rawPatch(this.repository(), located)
      : redacted;
    await this.print({ checkpoint, patch }, renderPatch);
    for (const remark of remarksOn(checkpoint, patch)) this.context.output.note(remark);
  }
}
