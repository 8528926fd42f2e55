import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { sendJson } from './wire.ts';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

/** `plugin` in the script is a folder to link into the scratch home as an extension. */
export function launch({ home, cwd, bin, env: inherited, prompt, plugin, extraArgs }, url) {
  const env = {
    NO_COLOR: '1',
    GEMINI_API_KEY: 'made-up-key',
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  };
  mkdirSync(join(home, '.gemini'), { recursive: true });
  writeFileSync(join(home, '.gemini/settings.json'), JSON.stringify(SETTINGS));
  if (plugin) {
    const options = { cwd, env: { ...inherited, ...env }, stdio: ['ignore', 'inherit', 'inherit'], timeout: 180_000 };
    execFileSync(join(bin, 'gemini'), ['extensions', 'link', plugin, '--consent'], options);
  }
  const args = ['--prompt', prompt, '--model', 'gemini-2.5-flash', '--approval-mode', 'yolo', ...extraArgs];
  return { command: 'gemini', args, env };
}

function partOf(step, cwd) {
  if ('say' in step) return { text: step.say };
  const call = (name, args) => ({ functionCall: { name, args } });
  if ('shell' in step) return call('run_shell_command', { command: step.shell, description: 'Run a command' });
  if ('write' in step) return call('write_file', { file_path: resolve(cwd, step.write), content: step.content });
  return call(step.tool, step.input);
}

const replyWith = (part) => ({
  candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
  usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
});

/** Only streamed requests are the agent's turns; the others use up no step. */
export async function respond({ route, response, nextStep }, { cwd }) {
  if (route.endsWith(':countTokens')) return sendJson(response, { totalTokens: 100 });
  if (route.endsWith(':generateContent')) return sendJson(response, replyWith({ text: '{}' }));
  if (!route.endsWith(':streamGenerateContent')) return sendJson(response, {}, 404);
  const reply = replyWith(partOf(await nextStep(), cwd));
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(reply)}\n\n`);
}
