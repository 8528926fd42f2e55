import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** The SDK's own client, connected to `libra mcp` in the project. */
export async function connect(project, options) {
  const client = new Client({ name: 'spec', version: '1' }, options);
  await client.connect(
    new StdioClientTransport({ command: 'libra', args: ['mcp'], cwd: project.dir, env: project.env }),
  );
  const call = async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return { text: content[0].text, isError };
  };
  return { client, call, [Symbol.asyncDispose]: () => client.close() };
}
