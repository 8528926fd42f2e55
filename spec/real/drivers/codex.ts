import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { newId, sendEvents, sendJson } from './wire.ts';

/** What the mock reports for each model call, in libra's terms. */
export const TOKENS = { input: 600, output: 50, cache_read: 400, cache_write: 0 };

/** Settings go in as flags, so that config.toml and hooks.json are as libra left them. */
export function launch({ home, prompt, extraArgs, model = 'gpt-5.5' }, url) {
  mkdirSync(join(home, '.codex'), { recursive: true });
  const provider = {
    name: 'mock',
    base_url: `${url}/v1`,
    wire_api: 'responses',
    env_key: 'MOCK_API_KEY',
    request_max_retries: 0,
    stream_max_retries: 0,
  };
  const settings = Object.entries({
    model,
    model_provider: 'mock',
    ...Object.fromEntries(Object.entries(provider).map(([key, value]) => [`model_providers.mock.${key}`, value])),
    approval_policy: 'never',
    sandbox_mode: 'danger-full-access',
    check_for_update_on_startup: false,
    'analytics.enabled': false,
    'feedback.enabled': false,
    'features.apps': false,
    'features.plugins': false,
  });
  const flags = settings.flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]);
  return {
    command: 'codex',
    args: ['exec', ...flags, ...extraArgs, '--', prompt],
    env: { CODEX_HOME: join(home, '.codex'), MOCK_API_KEY: 'made-up-key' },
  };
}

function itemOf(step) {
  if ('say' in step) {
    return { type: 'message', id: newId('msg'), role: 'assistant', content: [{ type: 'output_text', text: step.say }] };
  }
  const call_id = newId('call');
  if ('write' in step) {
    const lines = step.content.replace(/\n$/, '').replaceAll(/^/gm, '+');
    const input = `*** Begin Patch\n*** Add File: ${step.write}\n${lines}\n*** End Patch\n`;
    return { type: 'custom_tool_call', call_id, name: 'apply_patch', input };
  }
  if (typeof step.input === 'string') return { type: 'custom_tool_call', call_id, name: step.tool, input: step.input };
  const input = step.input ?? { cmd: step.shell, login: false, yield_time_ms: 30_000 };
  const { tool: name = 'exec_command', namespace } = step;
  return { type: 'function_call', call_id, name, namespace, arguments: JSON.stringify(input) };
}

export async function respond({ route, response, nextStep }) {
  if (route !== 'POST /v1/responses') return sendJson(response, {}, 404);
  const item = itemOf(await nextStep());
  const id = newId('resp');
  const usage = {
    input_tokens: TOKENS.input + TOKENS.cache_read,
    input_tokens_details: { cached_tokens: TOKENS.cache_read },
    output_tokens: TOKENS.output,
    output_tokens_details: { reasoning_tokens: 10 },
    total_tokens: TOKENS.input + TOKENS.cache_read + TOKENS.output,
  };
  return sendEvents(response, [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ]);
}
