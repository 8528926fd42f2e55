// Runs spec files side by side. Each has a process of its own, because uvu runs one set of specs per process.
//
//   node --import tsx spec/run.ts [--real] [PART_OF_A_PATH...]
//
// The specs under spec/real need the agent CLIs and a browser, so they run only with --real.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { sep } from 'node:path';
import { parseArgs, stripVTControlCharacters } from 'node:util';
import { parse } from 'uvu/parse';

const { values, positionals } = parseArgs({ options: { real: { type: 'boolean' } }, allowPositionals: true });
const { suites } = await parse(import.meta.dirname, String.raw`\.spec\.ts$`);
const queue = suites
  .filter(({ name }) => name.startsWith(`real${sep}`) === Boolean(values.real))
  .filter(({ name }) => positionals.length === 0 || positionals.some((part) => name.includes(part)));
const totals = { passed: 0, failed: 0, skipped: 0 };

async function run(file) {
  const child = spawn(process.execPath, [...process.execArgv, file], { stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  const [status] = await once(child, 'close');
  return { output, status };
}

function report(name, { output, status }, seconds) {
  const count = (label) => Number(new RegExp(`${label}: +(\\d+)`).exec(stripVTControlCharacters(output))?.[1] ?? 0);
  // A file that forgets `test.run()` succeeds having run nothing.
  const ok = status === 0 && count('Total') + count('Skipped') > 0;
  totals.passed += count('Passed');
  totals.skipped += count('Skipped');
  if (!ok) totals.failed += Math.max(1, count('Total') - count('Passed'));
  console.log(`${ok ? 'ok  ' : 'FAIL'} ${name} (${count('Passed')}/${count('Total')}, ${seconds.toFixed(1)} s)`);
  if (!ok) console.log(output || 'It ran no specs.');
}

async function work() {
  for (let suite; (suite = queue.shift());) {
    const started = performance.now();
    report(suite.name, await run(suite.file), (performance.now() - started) / 1000);
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0;
