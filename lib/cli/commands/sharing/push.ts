import { Command, Option } from 'clipanion';
import type { FirstPush } from '../../../features/sharing/first-push.ts';
import { EXIT } from '../../../model/errors.ts';
import { plural } from '../../../text/wording.ts';
import { confirm, hasTerminal } from './confirm.ts';
import { ExchangeCommand } from './exchange.ts';

export class PushCommand extends ExchangeCommand {
  static override paths = [['agent', 'push']];
  static override usage = Command.Usage({
    category: 'Share',
    description: 'Send sessions to a git remote',
    details: `
      What goes out is first scanned again with today's rules. Only refs under refs/libra/traces are written.
      On a terminal, the first push to an address asks. Sessions that were pulled from another remote go only if named.
    `,
    examples: [
      ['See what would go, and where', '$0 agent push --dry-run'],
      ['Share one session', '$0 agent push 5d1b'],
      ['Send all to another remote', '$0 agent push --remote backup'],
    ],
  });

  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would go, and change nothing' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask before a first push' });

  async execute(): Promise<number> {
    const { push } = await import('../../../features/sharing/push.ts');
    const { renderPush, skippedLines } = await import('./exchange-view.ts');
    const asks = hasTerminal(this.context) && !this.yes && !this.dryRun;
    const approveFirst = asks ? (first: FirstPush) => this.#approve(first) : undefined;
    const result = await push(this.repository(), { ...(await this.options()), dryRun: this.dryRun, approveFirst });
    await this.print(result, renderPush);
    for (const line of skippedLines([...result.skipped, ...result.failed], 'not pushed'))
      this.context.output.warn(line);
    return result.failed.length > 0 ? EXIT.problem : EXIT.ok;
  }

  async #approve(first: FirstPush): Promise<void> {
    const { firstPushStakes } = await import('./first-push-view.ts');
    const action = `push ${plural(first.sessions.length, 'session')}`;
    await confirm(this.context, action, firstPushStakes(first), `nothing was pushed to ${first.url}`);
  }
}
