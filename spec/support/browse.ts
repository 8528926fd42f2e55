import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import * as assert from 'uvu/assert';

/** Starts `libra browse`, which `await using` stops. */
export async function browse(project, flags = ['--no-open']) {
  const child = spawn('libra', ['browse', '--json', ...flags], { cwd: project.dir, env: project.env });
  const ended = once(child, 'close');
  const failure = text(child.stderr).then((stderr) => [JSON.stringify({ stderr })]);
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), failure]);
  const { data, stderr } = JSON.parse(line);
  assert.ok(data, stderr);

  /** `address` is relative to the printed one. Unlike `fetch`, this sends any `Host`. */
  const get = async (address, options = {}) => {
    const [response] = await once(request(new URL(address, data.url), { agent: false, ...options }).end(), 'response');
    return { status: response.statusCode, headers: response.headers, html: await text(response) };
  };
  /** What a page gets that asks again, having this version. */
  const refresh = (address, version = 'partial') => get(address, { headers: { 'libra-version': version } });
  const stop = async () => {
    child.kill('SIGINT');
    return (await ended)[0];
  };
  return { url: data.url, get, refresh, stop, [Symbol.asyncDispose]: stop };
}

/** The system's Chromium. */
export async function launchChromium() {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  assert.ok(executablePath, 'this needs chromium on PATH');
  return (await import('playwright-core')).chromium.launch({ executablePath });
}
