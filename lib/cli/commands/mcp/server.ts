import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { version } from '../../../../package.json';
import type { Invocation } from '../../../support/environment.ts';
import type { LibraContext } from '../../command.ts';
import { answerOf } from './answer.ts';
import { runLibra } from './run.ts';
import { INSTRUCTIONS, TOOLS } from './tools.ts';

const annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

/** Serves the tools until stdin closes. */
export async function serve(context: LibraContext): Promise<void> {
  const { stdin, stdout, output } = context;
  // The transport drops unanswered calls when its input ends. This input never does, so the process ends after them.
  const requests = stdin.pipe(new PassThrough(), { end: false });
  serveStdio(() => createServer(context), {
    transport: new StdioServerTransport(requests, stdout),
    onerror: ({ message }) => output.warn(message),
  });
  await finished(stdin);
}

function createServer(invocation: Invocation): McpServer {
  const server = new McpServer({ name: 'libra', version }, { instructions: INSTRUCTIONS });
  for (const { name, title, description, input, next } of TOOLS) {
    const inputSchema = toStandardJsonSchema(input);
    server.registerTool(name, { title, description, inputSchema, annotations }, async (args, { mcpReq }) => {
      const run = await runLibra(invocation, args, mcpReq.signal);
      return { content: [{ type: 'text', text: answerOf(run, next) }], isError: run.failed };
    });
  }
  return server;
}
