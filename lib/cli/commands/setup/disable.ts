import { Command, Option } from 'clipanion';
import { LibraCommand } from '../../command.ts';
import { AGENT_NAMES, listOption } from '../../flags.ts';

export class DisableCommand extends LibraCommand {
  static override paths = [
    ['agent', 'disable'],
    ['agent', 'remove'],
  ];
  static override usage = Command.Usage({
    category: 'Set up',
    description: 'Stop recording, and keep what was recorded',
    details: `
      Takes libra's hooks and MCP server out of the agent's settings and keeps all else in them as it is.
      \`libra agent remove\` is the same command.
    `,
    examples: [
      ['Every agent', '$0 agent disable'],
      ['One agent', `$0 agent disable --agent ${AGENT_NAMES[0]}`],
    ],
  });

  agents = listOption('--agent NAME', 'An agent to stop recording', AGENT_NAMES);
  mcp = Option.Boolean('--mcp', false, { description: 'Remove only the MCP server, and go on recording' });
  names = Option.Rest({ name: 'AGENT...' });

  async execute(): Promise<void> {
    const { disableAgents } = await import('../../../install/disable.ts');
    const { renderDisabled } = await import('./setup-view.ts');
    const repository = this.repository();
    const result = await disableAgents(repository, [...this.agents, ...this.names], { onlyMcp: this.mcp });
    await this.print(result, (data, screen) => renderDisabled(data, this.mcp, repository, screen));
  }
}
