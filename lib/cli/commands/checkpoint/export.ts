import { Command, Option } from 'clipanion';
import { choiceOption, valueOption } from '../../flags.ts';
import { deliver, renderDelivery } from '../reports/deliver.ts';
import { CheckpointCommand } from './base.ts';

const FORMATS = ['jsonl', 'patch'] as const;

export class CheckpointExportCommand extends CheckpointCommand {
  static override paths = [['agent', 'checkpoint', 'export']];
  static override usage = Command.Usage({
    category: 'Rewind',
    description: "Write a turn's events or its patch, redacted",
    examples: [
      ["The turn's prompt, tool calls, replies and patch", '$0 checkpoint export 3fa9'],
      ['A patch for git apply', '$0 checkpoint export 3fa9 -o turn.patch'],
    ],
  });

  id = Option.String({ name: 'ID' });
  format = choiceOption('--format FORMAT', "What to write (default: by the file's name, else jsonl)", FORMATS);
  file = valueOption('-o,--output FILE', 'The file to write (default: standard output)');

  async execute(): Promise<void> {
    const format = this.format ?? (/\.(?:patch|diff)$/i.test(this.file ?? '') ? 'patch' : 'jsonl');
    const { assertTurn, readCheckpoint } = await import('../../../features/checkpoints/read.ts');
    const { sessionJsonl } = await import('../../../features/export/jsonl.ts');
    const { remarksOn, renderPatch } = await import('./diff-view.ts');
    using sessions = await this.sessionsWithCheckpoints();
    const located = await this.find(sessions, this.id);
    assertTurn(located);
    const { checkpoint, patch, events } = await readCheckpoint(sessions, located);
    const content = format === 'patch' ? patch.replace(/\n$/, '') : sessionJsonl(events);
    const delivery = deliver(content, this.file, this.context.cwd);
    // A patch that goes to a file or a pipe must be exact, whatever a terminal would make of it.
    await this.print({ checkpoint, format, ...delivery }, (_, screen) =>
      format === 'patch' && screen.isTerminal && 'content' in delivery
        ? renderPatch({ patch }, screen)
        : renderDelivery(delivery),
    );
    if (format === 'patch') for (const remark of remarksOn(checkpoint, patch)) this.context.output.note(remark);
  }
}
