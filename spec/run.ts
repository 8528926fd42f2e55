// Runs spec files side by side, each in its own process.
//
//   node --import tsx spec/run.ts [--real] [PART_OF_A_PATH...]
//
// The specs under spec/real need the agent CLIs and a browser, so they run only with --real.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs, stripVTControlCharacters } from 'node:util';

const { values, positionals } = parseArgs({ options: { real: { type: 'boolean' } }, allowPositionals: true });
const queue = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.spec.ts') && !file.includes('node_modules'))
  .filter((file) => file.startsWith('real') === Boolean(values.real))
  .filter((file) => positionals.length === 0 || positionals.some((part) => file.includes(part)))
  .toSorted();
const totals = { passed: 0, failed: 0, skipped: 0 };

async function runFile(file) {
  const started = performance.now();
  const child = spawn(process.execPath, ['--import', 'tsx', join(import.meta.dirname, file)], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const count = (label) => Number(new RegExp(`${label}: +(\\d+)`).exec(stripVTControlCharacters(stdout))?.[1] ?? 0);
  // A file that forgets `test.run()` exits 0 having run nothing.
  const ok = status === 0 && count('Total') + count('Skipped') > 0;
  totals.passed += count('Passed');
  totals.skipped += count('Skipped');
  if (!ok) totals.failed += Math.max(1, count('Total') - count('Passed'));
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  console.log(`${ok ? 'ok  ' : 'FAIL'} ${file} (${count('Passed')}/${count('Total')}, ${seconds} s)`);
  if (!ok) console.log(stdout, stderr);
}

async function work() {
  while (queue.length > 0) await runFile(queue.shift());
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0;
