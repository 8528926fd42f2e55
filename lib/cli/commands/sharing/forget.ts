import { Command, Option } from 'clipanion';
import { plural } from '../../../text/wording.ts';
import { LibraCommand } from '../../command.ts';
import { confirm } from './confirm.ts';

export class ForgetCommand extends LibraCommand {
  static override paths = [['agent', 'session', 'forget']];
  static override usage = Command.Usage({
    category: 'Share',
    description: 'Erase a session, here and then everywhere',
    details: 'A tombstone takes its place, and the next push carries that to the remote. This cannot be undone.',
    examples: [['Forget a session, then tell the remote', '$0 session forget 5d1b && $0 push']],
  });

  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask' });
  ids = Option.Rest({ name: 'ID...', required: 1 });

  async execute(): Promise<void> {
    const { forget, planForget } = await import('../../../features/sharing/forget.ts');
    const { forgetStakes, renderForget } = await import('./removal-view.ts');
    const { savedStatesKept } = await import('../../../features/sharing/erase.ts');
    using sessions = await this.sessions();
    const plan = await planForget(sessions, await this.withoutLast(this.ids));
    if (!this.yes)
      await confirm(this.context, `forget ${plural(plan.sessions.length, 'session')} for good`, forgetStakes(plan));
    await forget(sessions.store, plan.sessions);
    // A title is a part of what was just forgotten.
    const forgotten = plan.sessions.map(({ id, agent }) => ({ id, agent }));
    const copies = plan.copies.map(({ id, agent, of, reason }) => ({ id, agent, of, reason }));
    const saved_states = savedStatesKept(sessions.store.repository, forgotten);
    await this.print({ sessions: forgotten, copies, saved_states }, renderForget);
  }
}
