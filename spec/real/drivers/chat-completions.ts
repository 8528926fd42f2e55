import { newId, sendJson } from './wire.ts';

/** What the mock reports for each model call, in libra's terms. */
export const TOKENS = { input: 70, output: 20, cache_read: 30, cache_write: 0 };
export const tokensOf = (calls) =>
  Object.fromEntries(Object.entries(TOKENS).map(([kind, count]) => [kind, calls * count]));

const usage = {
  prompt_tokens: TOKENS.input + TOKENS.cache_read,
  prompt_tokens_details: { cached_tokens: TOKENS.cache_read },
  completion_tokens: TOKENS.output,
  total_tokens: TOKENS.input + TOKENS.cache_read + TOKENS.output,
};

function messageOf(step, callOf) {
  if ('say' in step) return { role: 'assistant', content: step.say };
  const [name, input] = callOf(step);
  const call = { index: 0, id: newId('call'), type: 'function', function: { name, arguments: JSON.stringify(input) } };
  return { role: 'assistant', content: null, tool_calls: [call] };
}

/** Answers as OpenAI's chat completions do. `callOf` gives a step's `[tool name, arguments]` in the agent's terms. */
export async function respondAsChat({ route, body, response, nextStep }, callOf) {
  if (route !== 'POST /v1/chat/completions' || !body) return sendJson(response, {}, 404);
  // A request that offers no tools is a side call, such as for a title, and uses up no step.
  const message = messageOf(body.tools?.length ? await nextStep() : { say: 'Summary' }, callOf);
  const finish_reason = message.tool_calls ? 'tool_calls' : 'stop';
  const reply = { id: newId('chatcmpl'), created: Math.floor(Date.now() / 1000), model: body.model };
  if (!body.stream) {
    return sendJson(response, {
      ...reply,
      object: 'chat.completion',
      choices: [{ index: 0, message, finish_reason }],
      usage,
    });
  }
  const chunks = [
    { choices: [{ index: 0, delta: message, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ].map((chunk) => JSON.stringify({ ...reply, object: 'chat.completion.chunk', ...chunk }));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end([...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join(''));
}
