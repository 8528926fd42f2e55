import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeSession } from '../support/claude-session.ts';
import { run, sandbox } from '../support/sandbox.ts';

/** `data/deep/rows.csv` holds a private line. Every other file is harmless. */
function projectWith(files) {
  const project = sandbox();
  for (const [path, text] of Object.entries(files)) project.write(path, text);
  for (const version of ['old', 'new']) {
    project.write('data/deep/rows.csv', `${version} row of Zelda\n`);
    project.write('data/readme.txt', `${version} row, harmless\n`);
    project.write('src/code.txt', `${version} row, harmless\n`);
    if (version === 'old') project.commit('Start');
  }
  project.write('copy/deep/rows.csv', 'no row\n');
  project.write('copy/readme.txt', 'no row\n');
  return project;
}

/** Runs each command for real, as the calls of one turn, and gives what it printed and what was stored of that. */
async function record(project, commands) {
  const session = new ClaudeSession(project);
  const printed = new Map();
  await session.play('look around', async () => {
    for (const command of commands) {
      printed.set(command, (await run('sh', ['-c', command], { cwd: project.dir, env: project.env })).stdout);
      await session.tool('Bash', { command }, async () => printed.get(command));
    }
  });
  const calls = (await session.read()).events.filter(({ tool }) => tool?.output !== undefined);
  assert.is(calls.length, commands.length);
  return calls.map(({ tool }, index) => ({
    command: commands[index],
    printed: printed.get(commands[index]),
    stored: tool.output,
  }));
}

const MIXING = [
  'grep -rh row data',
  'cd data && grep -r --no-filename row',
  'grep -r row data | cut -d: -f2',
  'grep -h row data/*/*',
  'cat data/*/*',
  'cat data/[a-e]eep/*',
  'for f in data/deep/*; do cat "$f"; done',
  'find data -type f | xargs cat',
  "find . -name 'rows.*' -exec cat {} +",
  'find data -type f -exec grep row {} \\;',
  'find data -type f -exec grep -q row {} \\; -exec cat {} \\;',
  'cat $(find data -type f)',
];
const MIXING_TRACKED = [
  'git diff | tail -n 20',
  "git diff | grep '^+'",
  'git show | sort',
  "git diff -- '*.csv' | tail",
  'git diff -- data | tail -n 20',
  'git grep -h row',
];
const HARMLESS = [
  'grep -rh row src',
  'cat data/*.txt',
  "find . -name '*.txt' | xargs cat",
  'find data -type f -exec grep -l row {} \\; && echo harmless',
  'grep -rn row data',
  'diff -r copy data',
  'git diff | head -n 40',
  'git diff -- src | tail',
  'git show HEAD:src/code.txt | tail',
];

const SETUPS = [
  {
    name: 'an ignored file',
    files: { '.gitignore': '*.csv\n' },
    mixing: MIXING,
    harmless: ['git diff | tail', 'git grep -h row'],
  },
  {
    name: 'a never-recorded file',
    files: { '.libra.json': '{"redaction": {"neverRecord": ["/data/deep/rows.csv"]}}' },
    mixing: [...MIXING, ...MIXING_TRACKED],
    harmless: [],
  },
];

for (const { name, files, mixing, harmless } of SETUPS) {
  test(`output that may hold lines of ${name} without its name is left out`, async () => {
    using project = projectWith(files);
    for (const { command, printed, stored } of await record(project, mixing)) {
      assert.match(printed, 'Zelda', command);
      assert.not.match(stored, 'Zelda', command);
    }
  });

  test(`output that cannot hold ${name}, or that names it, keeps its other lines`, async () => {
    using project = projectWith(files);
    for (const { command, stored } of await record(project, [...HARMLESS, ...harmless])) {
      assert.match(stored, 'harmless', command);
      assert.not.match(stored, 'Zelda', command);
    }
  });

  test(`a search that prints JSON loses the lines of ${name}`, async () => {
    using project = projectWith(files);
    const line = (path, text) => JSON.stringify({ type: 'match', data: { path: { text: path }, lines: { text } } });
    const output = [line('data/deep/rows.csv', 'row of "Zelda"\n'), line('src/code.txt', 'harmless row\n')].join('\n');
    const session = new ClaudeSession(project);
    await session.play('look', () => session.tool('Bash', { command: 'rg -u --json row' }, async () => output));
    assert.match(project.reachable(), 'harmless row');
    assert.not.match((await session.read()).events.findLast(({ tool }) => tool?.output).tool.output, 'Zelda');
  });
}

test('an ignored file under alwaysRecord leaves out nothing', async () => {
  const settings = '{"redaction": {"alwaysRecord": ["*.csv"]}}';
  using project = projectWith({ '.gitignore': '*.csv\n', '.libra.json': settings });
  for (const { command, stored } of await record(project, MIXING)) assert.match(stored, 'Zelda', command);
});

test('an odd wildcard does not fail the seal', async () => {
  using project = projectWith({ '.gitignore': '*.csv\n' });
  project.git('init', '--quiet', 'nested');
  const session = new ClaudeSession(project);
  const paths = ['nested/*', '.git/*', "':(x'/*", "'a\\'*", '[/*', 'a\0b/*', `${'x/'.repeat(1500)}*`, 'src/code.txt/*'];
  await session.play('look', async () => {
    for (const path of paths) await session.tool('Bash', { command: `cat ${path}` }, async () => 'harmless');
  });
  assert.is((await session.read()).events.filter(({ tool }) => tool?.output === 'harmless').length, paths.length);
});

test.run();
