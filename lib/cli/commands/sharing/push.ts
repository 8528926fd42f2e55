import { Command, Option } from 'clipanion';
import type { Destination } from '../../../features/sharing/auto-push.ts';
import type { FirstPush } from '../../../features/sharing/first-push.ts';
import { EXIT, usageError } from '../../../model/errors.ts';
import type { SessionKey } from '../../../model/event.ts';
import { plural } from '../../../text/wording.ts';
import { choiceOption, valueOption } from '../../flags.ts';
import { confirm, hasTerminal } from './confirm.ts';
import { ExchangeCommand } from './exchange.ts';

export class PushCommand extends ExchangeCommand {
  static override paths = [['agent', 'push']];
  static override usage = Command.Usage({
    category: 'Share',
    description: 'Send sessions to a git remote',
    details: `
      What goes out is first scanned again with today's rules. Only refs under refs/libra/traces are written.
      On a terminal, the first push to an address asks. Sessions that were pulled from another remote go only if named,
      and private ones never.
    `,
    examples: [
      ['See what would go, and where', '$0 push --dry-run'],
      ['Share one session', '$0 push 5d1b'],
      ['Share what the reviewer of a branch needs', '$0 push --branch fix-upload'],
      ['From now on, push each new session by itself', '$0 push --auto on'],
      ['Send all to another remote', '$0 push --remote backup'],
    ],
  });

  branch = valueOption('--branch NAME', 'Only the sessions that ran on this branch, or wrote or made its commits');
  auto = choiceOption('--auto STATE', 'Turn on or off a push of new sessions after each turn', ['on', 'off']);
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would go, and change nothing' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask before a first push, or for --auto on' });

  async execute(): Promise<number> {
    if (this.auto) return this.#setAuto(this.auto === 'on');
    const { push } = await import('../../../features/sharing/push.ts');
    const { pushWarnings, renderPush } = await import('./exchange-view.ts');
    const asks = hasTerminal(this.context) && !this.yes && !this.dryRun;
    const approveFirst = asks ? (first: FirstPush) => this.#approve(first) : undefined;
    const options = { ...(await this.options()), only: await this.#behindBranch(), dryRun: this.dryRun, approveFirst };
    const result = await push(this.repository(), options);
    await this.print(result, renderPush);
    for (const line of pushWarnings(result)) this.context.output.warn(line);
    return result.failed.length > 0 ? EXIT.problem : EXIT.ok;
  }

  async #behindBranch(): Promise<SessionKey[] | undefined> {
    if (this.branch === undefined) return undefined;
    const { sessionsBehind } = await import('../../../features/attribution/review/branch.ts');
    using sessions = await this.sessions();
    return await sessionsBehind(sessions, this.branch);
  }

  async #setAuto(isOn: boolean): Promise<number> {
    if (this.ids.length > 0 || this.dryRun || (this.remote ?? this.branch) !== undefined) {
      const hint = 'Automatic pushes go to the remote that a plain `libra push` uses. Give only --yes with it.';
      throw usageError('--auto takes no ids, --branch, --remote or --dry-run', hint);
    }
    const { startAutoPush, stopAutoPush } = await import('../../../features/sharing/auto-push.ts');
    const { autoPushStakes, renderAutoPush } = await import('./auto-push-view.ts');
    const approve = (destination: Destination): Promise<void> =>
      confirm(this.context, 'push new sessions automatically', autoPushStakes(destination), 'nothing was changed');
    const repository = this.repository();
    const state = isOn ? await startAutoPush(repository, this.yes ? undefined : approve) : stopAutoPush(repository);
    await this.print(state, renderAutoPush);
    return EXIT.ok;
  }

  async #approve(first: FirstPush): Promise<void> {
    const { firstPushStakes } = await import('./first-push-view.ts');
    const action = `push ${plural(first.sessions.length, 'session')}`;
    await confirm(this.context, action, firstPushStakes(first), `nothing was pushed to ${first.url}`);
  }
}
