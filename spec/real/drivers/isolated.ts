// The part of `drive` that runs inside the network namespace: the mock model, and the agent's CLI.
//
// An agent's file exports `launch(job, url)`, which gives `{command, args, env}`, and
// `respond({route, body, response, nextStep}, job)`, which answers one HTTP request.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const job = await json(process.stdin);
const { launch, respond } = await import(`./${job.agent}.ts`);
const seen = { request: null, stepMs: [] };
let repliedAt;

const server = createServer(async (incoming, response) => {
  const body = await json(incoming).catch(() => null);
  const nextStep = async () => {
    seen.request = body;
    if (repliedAt) seen.stepMs.push(performance.now() - repliedAt);
    await sleep(job.thinkMs ?? 0);
    repliedAt = performance.now();
    return job.steps.shift() ?? { say: 'Done.' };
  };
  await respond({ route: `${incoming.method} ${incoming.url.split('?')[0]}`, body, response, nextStep }, job);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const { command, args, env } = await launch(job, `http://127.0.0.1:${server.address().port}`);
const child = spawn(join(job.bin, command), args, {
  cwd: job.cwd,
  env: { ...job.env, ...env },
  stdio: ['ignore', 'inherit', 'inherit'],
  timeout: 180_000,
});
const [status] = await once(child, 'exit');
writeFileSync(job.report, JSON.stringify(seen));
process.exit(status ?? 1);
