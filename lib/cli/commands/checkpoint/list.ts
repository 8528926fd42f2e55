import { Command, Option } from 'clipanion';
import { LIMIT_OR_ALL, limitOption, valueOption } from '../../flags.ts';
import { CheckpointCommand } from './base.ts';

const USUAL_LIMIT = 50;

export class CheckpointListCommand extends CheckpointCommand {
  static override paths = [['agent', 'checkpoint', 'list']];
  static override usage = Command.Usage({
    category: 'Rewind',
    description: 'List checkpoints, one a turn, the newest first',
    examples: [
      ['The latest turns', '$0 checkpoint list'],
      ['Every turn of one session', '$0 checkpoint list --session 5d1b'],
    ],
  });
  static override schema = LIMIT_OR_ALL;

  session = valueOption('--session ID', "Only this session's, with no limit");
  limit = limitOption(`At most this many (default: ${USUAL_LIMIT})`);
  all = Option.Boolean('--all', false, { description: 'No limit' });

  async execute(): Promise<void> {
    const limit = this.limit ?? (this.all || this.session !== undefined ? undefined : USUAL_LIMIT);
    using sessions = await this.sessionsWithCheckpoints();
    const { listCheckpoints } = await import('../../../features/checkpoints/list.ts');
    const list = await listCheckpoints(sessions, { session: this.session, limit });
    const { output } = this.context;
    const { renderCheckpointList } = await import('./list-view.ts');
    await this.print(list, (data, screen) => renderCheckpointList(data, sessions, screen));
    for (const problem of list.problems) output.warn(problem);
    if (list.total > list.checkpoints.length) {
      output.note(`Showing ${list.checkpoints.length} of ${list.total} checkpoints; --all shows the rest.`);
    }
  }
}
