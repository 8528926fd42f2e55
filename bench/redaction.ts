// Measures the redactor: its scores, the cost to a cold hook, its speed, and how time grows on the worst inputs.
//
//   node --import tsx bench/redaction.ts [FOLDER_OF_JSONL_TRANSCRIPTS]
//
// With no folder, the speed is measured on this project's fixtures and source.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'rolldown';
import { createRedactor } from '../lib/redact/redactor.ts';
import { tryParseJson } from '../lib/support/json.ts';
import { CASE_SETS } from '../spec/redact/cases/index.ts';
import { generate, score } from '../spec/redact/cases/generate.ts';
import { WORST_PIECES } from '../spec/redact/cases/worst.ts';

const PROJECT = resolve(import.meta.dirname, '..');
const redactor = createRedactor();
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const percent = (share) => `${(share * 100).toFixed(1)}%`;

/** By processor time, which other programs disturb least. */
function fastestMs(work, rounds) {
  const once = () => {
    const started = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(started);
    return (user + system) / 1000;
  };
  return Math.min(...Array.from({ length: rounds }, once));
}

function filesUnder(folder, ending) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith(ending));
  return names.map((name) => readFileSync(join(folder, name), 'utf8'));
}

function stringsOf(value) {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsOf) : [];
}

function reportScores() {
  for (const [name, templates] of Object.entries(CASE_SETS)) {
    const cases = [1, 2, 3, 4, 5].flatMap((seed) => generate(templates, seed));
    const { recall, keep } = score(cases, (text) => redactor.text(text));
    console.log(`${name}: recall ${percent(recall)}, keep ${percent(keep)} of ${cases.length} cases`);
  }
}

/** Loads the bundled redactor in a new process, from cached code as a hook does, and redacts one tool call of 2 KB. */
async function reportColdStart() {
  const folder = mkdtempSync(join(tmpdir(), 'libra-bench-'));
  const file = join(folder, 'redactor.cjs');
  await build({
    input: join(PROJECT, 'lib/redact/repository.ts'),
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    output: { file, format: 'cjs', minify: true },
  });
  const source = readFileSync(join(PROJECT, 'lib/model/event.ts'), 'utf8').slice(0, 2000);
  const secrets = generate(CASE_SETS['developer tools'], 1).filter(({ context }) => context === 'plain');
  const outputs = { code: source, 'a credentials file': `${secrets[0].text}\n${source}`.slice(0, 2000) };
  for (const [name, output] of Object.entries(outputs)) {
    const event = { v: 1, id: 'tool:1', kind: 'tool-use', tool: { id: '1', input: { command: 'npm test' }, output } };
    const script = `const file = ${JSON.stringify(file)}, cache = file + '.cache', api = {};
      const source = '(function (exports, require) {' + fs.readFileSync(file, 'utf8') + '\\n})';
      const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
      const { Script } = vm, started = process.cpuUsage(), script = new Script(source, { cachedData });
      script.runInThisContext()(api, require);
      api.redactorFor(process.cwd(), process.env).event(${JSON.stringify(event)});
      const { user, system } = process.cpuUsage(started);
      fs.writeFileSync(cache, script.createCachedData());
      console.log((user + system) / 1000);`;
    const run = () => Number(execFileSync(process.execPath, ['-e', script], { cwd: PROJECT }));
    console.log(`cold, 2 KB of ${name}: ${median(Array.from({ length: 11 }, run)).toFixed(1)} ms of processor time`);
  }
  rmSync(folder, { recursive: true });
}

function reportSpeed(folder) {
  const lines = filesUnder(folder ?? join(PROJECT, 'fixtures'), '.jsonl').flatMap((text) => text.split('\n'));
  const strings = lines.flatMap((line) => stringsOf(tryParseJson(line)?.message?.content));
  if (!folder) strings.push(...filesUnder(join(PROJECT, 'lib'), '.ts'));
  const megabytes = strings.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / 1e6;
  const ms = fastestMs(() => strings.forEach((text) => redactor.text(text)), 5);
  console.log(`${megabytes.toFixed(1)} MB in ${strings.length} strings: ${((megabytes / ms) * 1000).toFixed(0)} MB/s`);
}

/** Linear time makes eight times the input take eight times as long; quadratic time, 64 times. */
function reportGrowth() {
  const rows = WORST_PIECES.map((piece) => {
    const [small, large] = [2 ** 14, 2 ** 17].map((size) => {
      const text = piece.repeat(size / piece.length);
      const tool = { id: '1', input: { command: text }, output: text };
      return fastestMs(() => redactor.text(text) + redactor.event({ guard: 'credential-file', tool }).id, 2);
    });
    return { piece: JSON.stringify(piece), growth: large / small, speed: (3 * 2 ** 17) / 1000 / large };
  });
  for (const { piece, growth } of rows.toSorted((a, b) => b.growth - a.growth).slice(0, 3)) {
    console.log(`steepest: ${piece} takes ${growth.toFixed(1)} times as long on 8 times the input`);
  }
  for (const { piece, speed } of rows.toSorted((a, b) => a.speed - b.speed).slice(0, 3)) {
    console.log(`slowest: ${piece} at ${speed.toFixed(1)} MB/s`);
  }
}

reportScores();
await reportColdStart();
reportSpeed(process.argv[2]);
reportGrowth();
