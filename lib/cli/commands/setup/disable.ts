import { Command, Option } from 'clipanion';
import { LibraCommand } from '../../command.ts';
import { AGENT_NAMES, eitherFlag, listOption } from '../../flags.ts';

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
      \`libra remove\` is the same command.

      With --local it leaves the hooks, which may be your team's, and has only this clone ignore them.
    `,
    examples: [
      ['Every agent', '$0 disable'],
      ['One agent', `$0 disable --agent ${AGENT_NAMES[0]}`],
      ['Only for you, with nothing to commit', '$0 disable --local'],
      ['Undo `enable --global`', '$0 disable --global'],
    ],
  });

  static override schema = [eitherFlag('local', 'global'), eitherFlag('local', 'mcp')];

  agents = listOption('--agent NAME', 'An agent to stop recording', AGENT_NAMES);
  local = Option.Boolean('--local', false, { description: 'Opt this clone out, and change no tracked file' });
  global = Option.Boolean('--global', false, { description: 'Remove the user-wide hooks, or only the FOLDERs' });
  mcp = Option.Boolean('--mcp', false, { description: 'Remove only the MCP server, and go on recording' });
  names = Option.Rest({ name: 'AGENT|FOLDER...' });

  async execute(): Promise<void> {
    const view = await import('./setup-view.ts');
    if (this.global) {
      const { disableGlobally } = await import('../../../install/global.ts');
      const result = await disableGlobally(this.context, { names: this.agents, words: this.names, mcp: this.mcp });
      const around = this.context;
      return this.print(result, (data, screen) => view.renderDisabledGlobally(data, this.mcp, { ...screen, around }));
    }
    const { disableAgents, disableLocally } = await import('../../../install/disable.ts');
    const around = this.repository('To remove the user-wide hooks, add --global.');
    const names = [...this.agents, ...this.names];
    if (this.local)
      return this.print(disableLocally(around, names), (data, screen) =>
        view.renderOptedOut(data, { ...screen, around }),
      );
    const result = await disableAgents(around, names, { onlyMcp: this.mcp });
    await this.print(result, (data, screen) => view.renderDisabled(data, this.mcp, { ...screen, around }));
  }
}
