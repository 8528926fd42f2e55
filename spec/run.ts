// Runs spec files side by side, in a few long-lived processes, since starting one costs more than most files do.
//
//   node --import tsx spec/run.ts [--real] [PART_OF_A_PATH...]
//
// The specs under spec/real need the agent CLIs and a browser, so they run only with --real.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs, stripVTControlCharacters } from 'node:util';

const { values, positionals } = parseArgs({ options: { real: { type: 'boolean' } }, allowPositionals: true });
const queue = readdirSync(import.meta.dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && (entry.name === 'real') === Boolean(values.real))
  .flatMap(({ name }) => readdirSync(join(import.meta.dirname, name)).map((file) => join(name, file)))
  .filter((file) => file.endsWith('.spec.ts'))
  .filter((file) => positionals.length === 0 || positionals.some((part) => file.includes(part)));
const totals = { passed: 0, failed: 0, skipped: 0 };

async function startWorker() {
  const worker = fork(join(import.meta.dirname, 'worker.ts'));
  await once(worker, 'message');
  return worker;
}

function resultFrom(worker) {
  return new Promise((resolve) => {
    worker.removeAllListeners('exit').once('exit', () => resolve({ output: 'Its process ended.', status: 1 }));
    worker.once('message', resolve);
  });
}

function report(file, { output, status }, seconds) {
  const count = (label) => Number(new RegExp(`${label}: +(\\d+)`).exec(stripVTControlCharacters(output))?.[1] ?? 0);
  // A file that forgets `test.run()` succeeds having run nothing.
  const ok = !status && count('Total') + count('Skipped') > 0;
  totals.passed += count('Passed');
  totals.skipped += count('Skipped');
  if (!ok) totals.failed += Math.max(1, count('Total') - count('Passed'));
  console.log(`${ok ? 'ok  ' : 'FAIL'} ${file} (${count('Passed')}/${count('Total')}, ${seconds.toFixed(1)} s)`);
  if (!ok) console.log(output);
}

async function work() {
  let worker;
  for (let file; (file = queue.shift());) {
    if (!worker?.connected) worker = await startWorker();
    const started = performance.now();
    worker.send(join(import.meta.dirname, file));
    report(file, await resultFrom(worker), (performance.now() - started) / 1000);
  }
  if (worker?.connected) worker.disconnect();
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0;
