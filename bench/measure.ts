import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installPacked } from '../spec/support/install.ts';
import { sandbox } from '../spec/support/sandbox.ts';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A scratch repository whose `libra` is the packed and installed one. */
export async function benchProject() {
  const project = sandbox();
  const bin = await installPacked(project.root);
  project.env.PATH = [bin, project.env.PATH].join(delimiter);
  project.write('../empty.cjs', '');
  return project;
}

export const libra = (words) => ({ line: ['libra', ...words.split(' ')] });

export const emptyNode = (project) => ({
  name: 'empty Node',
  line: [process.execPath, join(project.root, 'empty.cjs')],
});

/** Runs `{line, input?, env?, status?}` with its output going to a file, and gives the milliseconds that it took. */
export function time(project, { line: [command, ...args], input, env, status: expected = [0] }) {
  const output = openSync(join(project.root, 'output'), 'w');
  const options = { cwd: project.dir, env: { ...project.env, ...env }, input, stdio: ['pipe', output, 'pipe'] };
  const started = performance.now();
  const { status, stderr, error } = spawnSync(command, args, options);
  const elapsed = performance.now() - started;
  closeSync(output);
  if (!expected.includes(status))
    throw new Error(`${command} ${args.slice(0, 6).join(' ')} failed: ${error ?? stderr}`);
  return elapsed;
}

export const lastOutput = (project) => readFileSync(join(project.root, 'output'), 'utf8');

/** Runs a libra command once, and gives its time and its Node process's peak memory. */
export function timeWithMemory(project, job) {
  const [probe, report] = ['peak.cjs', 'peak'].map((name) => join(project.root, name));
  const write = `require('fs').writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS))`;
  // A detached sealer must not report in the command's place.
  writeFileSync(probe, `delete process.env.NODE_OPTIONS; process.on('exit', () => ${write});`);
  const first = time(project, { ...job, env: { ...job.env, NODE_OPTIONS: `--require ${JSON.stringify(probe)}` } });
  const megabytes = Number(readFileSync(report, 'utf8')) / 1024;
  rmSync(report);
  return { first, megabytes };
}

/**
 * Prints one row: a first run, which fills any cache, and then the median of runs in turn with the baseline.
 * `job.before` and `job.after` run around each run, off the clock. With `rounds: 0` the first run is the only one.
 */
export async function row(project, name, job, baseline, rounds = 7) {
  const once = async (measure) => {
    const fresh = { ...job, ...(await job.before?.()) };
    const result = measure(project, fresh);
    await job.after?.();
    return result;
  };
  const { first, megabytes } = await once(timeWithMemory);
  const [ours, theirs] = [[], []];
  for (let round = 0; round < (rounds || 3); round++) {
    theirs.push(time(project, baseline));
    ours.push(rounds > 0 ? await once(time) : first);
  }
  const ratio = median(ours) / median(theirs);
  const cells = [first, median(ours), megabytes].map((value) => value.toFixed(0));
  printRow([
    name,
    ...cells,
    `${ratio.toFixed(ratio < 10 ? 2 : 0)} × ${baseline.name} (${median(theirs).toFixed(0)} ms)`,
  ]);
}

export function printRow(cells) {
  console.log(`| ${cells.join(' | ')} |`);
}

export function heading(title, columns = ['Command', 'First run, ms', 'Median, ms', 'Peak, MB', 'Ratio']) {
  console.log(`\n### ${title}\n`);
  printRow(columns);
  printRow(columns.map(() => '---'));
}
