import { join, resolve } from 'node:path';
import { newId, sendEvents, sendJson } from './wire.ts';

/** What the mock reports for each model call. */
export const TOKENS = { input: 100, output: 20, cache_read: 300, cache_write: 7 };

export function launch({ home, prompt, steps, extraArgs }, url) {
  const tools = ['Bash', 'Write', ...steps.flatMap(({ tool }) => tool ?? [])].join(',');
  return {
    command: 'claude',
    args: ['--allowedTools', tools, '--permission-mode', 'default', '-p', ...extraArgs, '--', prompt],
    env: {
      CLAUDE_CONFIG_DIR: join(home, '.claude'),
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'made-up-key',
      CLAUDE_CODE_MAX_RETRIES: '0',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_TELEMETRY: '1',
    },
  };
}

function blockOf(step, cwd) {
  if ('say' in step) return { type: 'text', text: step.say };
  const call = (name, input) => ({ type: 'tool_use', id: newId('toolu'), name, input });
  if ('shell' in step) return call('Bash', { command: step.shell });
  if ('write' in step) return call('Write', { file_path: resolve(cwd, step.write), content: step.content });
  return call(step.tool, step.input);
}

export async function respond({ route, body, response, nextStep }, { cwd }) {
  if (route === 'POST /v1/messages/count_tokens') return sendJson(response, { input_tokens: TOKENS.input });
  if (route !== 'POST /v1/messages' || !body) return sendJson(response, {}, 404);
  // A request that offers no tools is a side call, such as for a title, and uses up no step.
  const block = blockOf(body.tools?.length ? await nextStep() : { say: 'Done.' }, cwd);
  const isText = block.type === 'text';
  const ending = { stop_reason: isText ? 'end_turn' : 'tool_use', stop_sequence: null };
  const usage = {
    input_tokens: TOKENS.input,
    output_tokens: TOKENS.output,
    cache_read_input_tokens: TOKENS.cache_read,
    cache_creation_input_tokens: TOKENS.cache_write,
  };
  const message = { id: newId('msg'), type: 'message', role: 'assistant', model: body.model, usage };
  if (!body.stream) return sendJson(response, { ...message, ...ending, content: [block] });
  const delta = isText
    ? { type: 'text_delta', text: block.text }
    : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
  return sendEvents(response, [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) } },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: ending, usage },
    { type: 'message_stop' },
  ]);
}
