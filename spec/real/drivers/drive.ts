import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { PROJECT, run } from '../../support/sandbox.ts';

export const AGENT_BIN = join(import.meta.dirname, '../node_modules/.bin');

/** A network namespace with nothing but loopback. Other systems have none, and rely on the made-up key. */
const ISOLATE =
  process.platform === 'linux'
    ? ['unshare', process.getuid() === 0 ? '-n' : '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
    : ['env'];

/**
 * Runs a real agent CLI for one turn in `project`, against a scripted model on loopback. `agent` names a file here.
 *
 * `script` is `{prompt, steps, thinkMs?, env?}`, with one model reply for each step: `{shell}`, `{write, content}`,
 * `{tool, input}` or `{say}`. The result has the CLI's output, the last `request` that the model saw, and `stepMs`:
 * the time from each reply to the next request.
 */
export async function drive(agent, project, script, extraArgs = []) {
  const { dir: cwd, home } = project;
  const report = join(home, `${agent}-report.json`);
  mkdirSync(join(home, 'tmp'), { recursive: true });
  const env = { PATH: project.env.PATH, HOME: home, TMPDIR: join(home, 'tmp'), ...script.env };
  const job = { agent, cwd, home, extraArgs, report, steps: [], ...script, env, bin: AGENT_BIN };
  const [command, ...args] = [
    ...ISOLATE,
    process.execPath,
    '--import',
    'tsx',
    join(import.meta.dirname, 'isolated.ts'),
  ];
  const result = await run(command, args, {
    cwd: PROJECT,
    env: { PATH: process.env.PATH },
    input: JSON.stringify(job),
  });
  assert.is(result.status, 0, `${agent} failed: ${result.stderr}${result.stdout}`);
  const seen = JSON.parse(readFileSync(report, 'utf8'));
  rmSync(report);
  return { ...result, ...seen };
}
