import { Command, Option } from 'clipanion';
import { LibraCommand } from '../../command.ts';
import { AGENT_NAMES, listOption } from '../../flags.ts';

export class EnableCommand extends LibraCommand {
  static override paths = [
    ['agent', 'enable'],
    ['agent', 'add'],
  ];
  static override usage = Command.Usage({
    category: 'Set up',
    description: "Record an agent's sessions in this repository",
    details: `
      Adds libra's hooks to the agent's settings and keeps all else in them as it is.
      Running it again mends hooks that are missing or out of date. \`libra agent add\` is the same command.
    `,
    examples: [
      ['Every agent on this machine', '$0 agent enable'],
      ['One agent', `$0 agent enable --agent ${AGENT_NAMES[0]}`],
      ['With nothing to commit', '$0 agent enable --local'],
      ['Let agents recall past sessions too', '$0 agent enable --mcp'],
    ],
  });

  agents = listOption('--agent NAME', 'An agent to record', AGENT_NAMES);
  local = Option.Boolean('--local', false, { description: 'Write no file that would be committed' });
  mcp = Option.Boolean('--mcp', false, { description: 'Let the agent search past sessions, through `libra mcp`' });
  names = Option.Rest({ name: 'AGENT...' });

  async execute(): Promise<void> {
    const { enableAgents } = await import('../../../install/enable.ts');
    const { findUnimported } = await import('../../../capture/import/discover.ts');
    const { renderEnabled } = await import('./setup-view.ts');
    const repository = this.repository();
    const names = [...this.agents, ...this.names];
    const result = await enableAgents(repository, { names, local: this.local, mcp: this.mcp, self: this.context.self });
    const importable = (await findUnimported(repository)).length;
    await this.print({ ...result, importable }, (data, screen) => renderEnabled(data, repository, screen));
  }
}
