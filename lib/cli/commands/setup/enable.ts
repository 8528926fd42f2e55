import { Command, Option } from 'clipanion';
import { LibraCommand } from '../../command.ts';
import { AGENT_NAMES, eitherFlag, listOption } from '../../flags.ts';

export class EnableCommand extends LibraCommand {
  static override paths = [
    ['agent', 'enable'],
    ['agent', 'add'],
  ];
  static override usage = Command.Usage({
    category: 'Set up',
    description: 'Record sessions in this repository, or in all',
    details: `
      Adds libra's hooks to the agent's settings and keeps all else in them as it is.
      Running it again mends hooks that are missing or out of date. \`libra add\` is the same command.

      With --global it records every repository under the folders, or all, and changes no file in any of them.
    `,
    examples: [
      ['Every agent on this machine', '$0 enable'],
      ['One agent', `$0 enable --agent ${AGENT_NAMES[0]}`],
      ['With nothing to commit', '$0 enable --local'],
      ['Every repository under a folder', '$0 enable --global ~/work'],
      ['Let agents recall past sessions too', '$0 enable --mcp'],
    ],
  });

  static override schema = [eitherFlag('local', 'global')];

  agents = listOption('--agent NAME', 'An agent to record', AGENT_NAMES);
  local = Option.Boolean('--local', false, { description: 'Write no file that would be committed' });
  global = Option.Boolean('--global', false, { description: 'Record every repository, or those under the FOLDERs' });
  mcp = Option.Boolean('--mcp', false, { description: 'Let the agent search past sessions, through `libra mcp`' });
  names = Option.Rest({ name: 'AGENT|FOLDER...' });

  async execute(): Promise<void> {
    if (this.global) return this.#enableGlobally();
    const { enableAgents } = await import('../../../install/enable.ts');
    const { findUnimported } = await import('../../../capture/import/discover.ts');
    const { renderEnabled } = await import('./setup-view.ts');
    const repository = this.repository('To record every repository, add --global.');
    const names = [...this.agents, ...this.names];
    const result = await enableAgents(repository, { names, local: this.local, mcp: this.mcp, self: this.context.self });
    const importable = (await findUnimported(repository)).length;
    await this.print({ ...result, importable }, (data, screen) =>
      renderEnabled(data, this.mcp, { ...screen, around: repository }),
    );
  }

  async #enableGlobally(): Promise<void> {
    const { enableGlobally } = await import('../../../install/global.ts');
    const { renderEnabledGlobally } = await import('./setup-view.ts');
    const result = await enableGlobally(this.context, { names: this.agents, words: this.names, mcp: this.mcp });
    await this.print(result, (data, screen) =>
      renderEnabledGlobally(data, this.mcp, { ...screen, around: this.context }),
    );
  }
}
