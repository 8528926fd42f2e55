import { Command, Option } from 'clipanion';
import { LibraCommand } from '../../command.ts';

export class PrivateCommand extends LibraCommand {
  static override paths = [['agent', 'session', 'private']];
  static override usage = Command.Usage({
    category: 'Share',
    description: 'Keep a session out of every push',
    details: 'Its forks and continuations stay with it. What a remote has already stays there until you forget it.',
    examples: [
      ['Keep the latest session on this machine', '$0 session private last'],
      ['Let one be pushed again', '$0 session private 5d1b --off'],
    ],
  });

  id = Option.String({ name: 'ID' });
  off = Option.Boolean('--off', false, { description: 'Take the mark away' });

  async execute(): Promise<void> {
    const { setPrivate } = await import('../../../features/sharing/private.ts');
    const { renderMarking } = await import('./private-view.ts');
    using sessions = await this.sessions();
    await this.print(await setPrivate(sessions, this.id, !this.off), renderMarking);
  }
}
