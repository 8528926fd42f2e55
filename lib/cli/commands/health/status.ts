import { Command } from 'clipanion';
import { LibraCommand } from '../../command.ts';

export class StatusCommand extends LibraCommand {
  static override paths = [['agent', 'status']];
  static override usage = Command.Usage({
    category: 'Set up',
    description: 'Show whether sessions are being recorded',
    details: `
      For each agent: whether its hooks are in place, when each last ran, what is unsealed, what has failed,
      and which of its sessions libra lacks. It always exits 0; \`libra doctor\` is the check for scripts.
    `,
    examples: [['In this repository', '$0 status']],
  });

  async execute(): Promise<void> {
    const { currentStatus } = await import('../../../features/health/status.ts');
    const { renderStatus } = await import('./status-view.ts');
    const repository = this.repository('`libra list` shows the folders that `enable --global` records.');
    await this.print(await currentStatus(repository), (status, screen) => renderStatus(status, repository, screen));
  }
}
