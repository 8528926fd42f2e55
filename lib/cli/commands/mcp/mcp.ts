import { Command } from 'clipanion';
import { LibraCommand } from '../../command.ts';

export class McpCommand extends LibraCommand {
  static override paths = [['mcp']];
  static override usage = Command.Usage({
    category: 'Read',
    description: 'Let an agent read past sessions, over MCP',
    details: `
      A read-only Model Context Protocol server on stdin and stdout, with the tools search, sessions, show, why and
      review. An agent starts it, once \`libra enable --mcp\` has registered it. It ends when stdin closes.
    `,
    examples: [['The command to give any other MCP client', '$0 mcp']],
  });

  async execute(): Promise<void> {
    const { stdin, output } = this.context;
    if ('isTTY' in stdin) output.note('Waiting for an MCP client. `libra enable --mcp` has your agents start this.');
    await (await import('./server.ts')).serve(this.context);
  }
}
