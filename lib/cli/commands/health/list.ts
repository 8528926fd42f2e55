import { Command } from 'clipanion';
import { LibraCommand } from '../../command.ts';

export class ListCommand extends LibraCommand {
  static override paths = [['agent', 'list']];
  static override usage = Command.Usage({
    category: 'Set up',
    description: 'List the agents, and what each supports',
    examples: [['In any folder', '$0 list']],
  });

  async execute(): Promise<void> {
    const { listAgents } = await import('../../../features/health/supported.ts');
    const { renderAgents } = await import('./list-view.ts');
    await this.print({ agents: await listAgents(this.context.env) }, renderAgents);
  }
}
