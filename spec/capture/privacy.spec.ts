import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { withUnsealed } from '../../lib/capture/unsealed.ts';
import { listJournal, readJournalFile } from '../../lib/store/journal-reader.ts';
import { homeShortener } from '../../lib/text/home.ts';
import { SnapshotSession } from '../support/checkpoints.ts';
import { make } from '../redact/fakes.ts';
import { journal } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const show = (session, command, output) => session.tool('Bash', { command }, async () => output);

test('a value that was redacted once goes from earlier and later turns, and is not kept on disk', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  await session.play('try Walrus_2031x on staging', () => session.write('a.py', 'login("Walrus_2031x")\n'));
  await session.play('the admin password is Walrus_2031x');
  await session.play('go on', () => show(session, 'git commit -m "drop Walrus_2031x"', 'ok'), 'It was Walrus_2031x.');
  assert.match(project.reachable(), 'try [REDACTED:known-secret] on staging');
  assert.match(project.reachable(), 'It was [REDACTED:known-secret].');
  assert.not.match(project.reachable(), 'Walrus');
  assert.is((await session.read()).summary.turns, 3);
  const progress = readFileSync(project.path(`.git/libra/progress/claude-code~${session.id}`), 'utf8');
  assert.not.match(progress, 'Walrus');
  assert.equal(JSON.parse(progress).secrets, []);
});

test('a seal in the middle of a turn knows the secrets of its prompt', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  await session.prompt('the password is hunter22, yes hunter22');
  await show(session, './login hunter22', 'ok');
  await session.seal({ journalOnly: true });
  assert.match(project.reachable(), './login');
  assert.not.match(project.reachable(), 'hunter22');
});

test('a random value that only a hook saw is known later, and a plain word is not', async () => {
  using project = sandbox();
  const [session, key] = [new ClaudeSession(project), make('hex:32')];
  await session.hook('prompt', { prompt: `API_KEY=${key}\nDB_PASSWORD=sunflower` });
  await session.hook('stop', { last_assistant_message: `A sunflower has ${key} seeds.` });
  assert.match(project.reachable(), 'A sunflower has [REDACTED:known-secret] seeds.');
});

test("a value that only a checkpoint's diff shows to be a secret goes from the command that wrote it", async () => {
  using project = sandbox();
  project.write('conf.py', 'db_password = "unset"\n');
  const session = new SnapshotSession(project);
  await session.checkpoint(async () => {
    const call = { tool_name: 'Bash', tool_use_id: '1', tool_input: { command: './configure Walrus_2031x' } };
    journal(project, 'claude', 'tool-use', { ...call, session_id: session.id, cwd: project.dir });
    project.write('conf.py', 'db_password = "Walrus_2031x"\n');
  });
  assert.match(project.reachable(), './configure [REDACTED:known-secret]');
  assert.not.match(project.reachable(), 'Walrus');
});

test('files outside the repository, and ignored ones, keep their path and lose their body', async () => {
  using project = sandbox();
  project.write('.gitignore', 'dumps/\n*.log\n');
  const notes = put(join(project.home, 'notes/medical.txt'), '');
  symlinkSync(dirname(notes), project.path('link'));
  const session = new ClaudeSession(project);
  const readers = [
    'cd ~/notes && timeout 5 cat medical.txt',
    'f=$HOME/notes/medical.txt; head "$f"',
    'find ~/notes -type f -exec cat {} +',
    'cat link/medical.txt',
    `python3 -c "print(open('${notes}').read())"`,
    'pwsh -Command Get-Content -Path dumps\\a.csv',
    '(cd dumps; tail -n 2 a.csv) | sort',
  ];
  await session.play('look around', async () => {
    await session.tool('Read', { file_path: notes }, async () => 'private read');
    await session.tool('Grep', { pattern: 'a', path: project.path('dumps') }, async () => 'private match');
    await session.write('dumps/new.csv', 'private write');
    for (const command of readers) await show(session, command, `private output of ${command}`);
    await show(session, "cat > ~/notes/b.txt <<'EOF'\nprivate heredoc\nEOF\nnpm test", 'tests passed');
    await show(session, 'echo private echo | tee -a run.log', 'private echo');
    await show(session, 'grep -rn row .', './dumps/a.csv:1:private row\n./src/a.ts:1:public row');
  });
  const stored = project.reachable();
  assert.equal(stored.match(/private.{20}/g), null);
  for (const kept of ['~/notes/medical.txt', 'dumps/new.csv', 'npm test', 'tests passed', 'public row'])
    assert.match(stored, kept);
});

test('a withheld file is known through expansions, groups, unpackers and tools that no adapter knows', async () => {
  using project = sandbox();
  project.write('.gitignore', 'dumps/\n');
  const notes = put(join(project.home, 'notes/medical.txt'), '');
  const session = new ClaudeSession(project);
  const readers = [
    'cat {dumps/a.csv,README.md}',
    'd=dumps; cat ./$d/a.csv',
    'cat $XDG_CONFIG_HOME/app.toml',
    'cat ~root/notes.txt',
    'history | tail',
    'gunzip -c dumps/a.gz',
    'unzip -p ~/notes/a.zip',
    'tar -xOf ~/notes/a.tgz',
    'python3 -m json.tool ~/notes/a.json',
    `node -p "require('${notes}.json')"`,
    `curl file://${notes}`,
    'git --git-dir ~/other/.git show HEAD:a',
    'find ~/notes -type f | while read -r f; do cat "$f"; done',
  ];
  const writers = [
    '{ echo private group; echo b; } > ~/notes/b.txt',
    '(echo private subshell) >> dumps/b.csv',
    'for i in 1 2; do echo private loop; done | tee dumps/c.csv',
    'echo private pipe | sort | dd of=dumps/d.csv',
  ];
  await session.play('look around', async () => {
    for (const command of readers) await show(session, command, `private output of ${command}`);
    for (const command of writers) await show(session, command, '');
    await session.tool('mcp__terminal__run', { command: `cat ${notes}` }, async () => 'private terminal');
    await session.tool('WebFetch', { url: `file://${notes}` }, async () => 'private page');
    await session.tool('NotebookRead', { notebook_path: notes }, async () => 'private cell');
    await session.tool(
      'Grep',
      { pattern: 'a', glob: '*.csv' },
      async () => 'dumps/a.csv:1:private\na.csv:1:public row',
    );
    await show(session, 'tar -xf ~/notes/a.tgz && (echo unpacked) 2>/dev/null', 'public output');
  });
  const stored = project.reachable();
  assert.equal(stored.match(/private.{20}/g), null);
  for (const kept of ['public row', 'public output', 'echo unpacked', 'file://~/notes']) assert.match(stored, kept);
});

test('scratch files, plans, tracked files and listed paths are recorded', async () => {
  using project = sandbox();
  project.write('.gitignore', '*.log\ndocs/plans\n');
  project.write('.libra.json', JSON.stringify({ redaction: { alwaysRecord: ['~/shared/', 'test.log'] } }));
  project.write('tracked.log', '');
  project.git('add', '--force', 'tracked.log');
  const session = new ClaudeSession(project);
  const read = [`/tmp/${randomUUID()}.txt`, '~/shared/a.md', 'test.log', 'tracked.log'];
  const plans = [join(project.home, '.claude/plans/a.md'), project.path('docs/plans/b.md')];
  await session.play('plan', async () => {
    for (const [i, path] of read.entries()) await show(session, `cat ${path}`, `body ${i}`);
    for (const file_path of plans) await session.tool('Write', { file_path, content: 'the plan' });
  });
  assert.not.match(project.reachable(), 'REDACTED');
  assert.match(project.reachable(), 'body 3');
});

test("another repository in the temporary folder is not scratch, and the journal's readers see no more", async () => {
  using project = sandbox();
  using other = sandbox();
  const session = new ClaudeSession(project);
  const call = { tool_name: 'Read', tool_use_id: '1', tool_input: { file_path: other.path('a.txt') } };
  journal(project, 'claude', 'tool-use', session.payload({ ...call, tool_response: 'private' }));
  const entries = listJournal(project.repository).map(readJournalFile);
  const [{ tool }] = await withUnsealed(project.repository, { agent: 'claude-code', id: session.id }, [], entries);
  assert.is(tool.output, '[REDACTED:outside-repository]');
});

test("an imported transcript's repository and home are those of the machine that recorded it", async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  const cwd = '/Users/dev/work/shop';
  const files = { [`${cwd}/README.md`]: 'public text', '/Users/dev/tax.txt': 'private text' };
  for (const [file_path, content] of Object.entries(files)) {
    const id = randomUUID();
    session.append(session.line('assistant', [{ type: 'tool_use', id, name: 'Read', input: { file_path } }], { cwd }));
    session.append(session.line('user', [{ type: 'tool_result', tool_use_id: id, content }], { cwd }));
  }
  await session.seal({ transcripts: [session.transcript], anyProject: true });
  for (const kept of ['public text', '~/tax.txt']) assert.match(project.reachable(), kept);
  assert.not.match(project.reachable(), /private text|\/Users\/dev/);
});

test('the home folder becomes ~ however it is spelt, and a longer name stays', () => {
  assert.is(
    homeShortener('/home/dev')('/home/dev/a -I/home/dev /home/dev2 src/home/dev /x/-home-dev-shop'),
    '~/a -I~ /home/dev2 src/home/dev /x/~-shop',
  );
  assert.is(homeShortener('C:\\Users\\dev')('C:\\Users\\dev\\a c:/users/dev "C:\\\\Users\\\\dev"'), '~\\a ~ "~"');
  assert.is(homeShortener('/')('/etc'), '/etc');
});

test('a session that is resumed from another project brings only the turns that ran here', async () => {
  using project = sandbox();
  using client = sandbox();
  const session = new ClaudeSession(project);
  session.append(session.line('user', 'private prompt, the password is Walrus_2031x', { cwd: client.dir }));
  session.append(session.line('assistant', [{ type: 'text', text: 'private reply' }], { cwd: client.dir }));
  await session.prompt('now here');
  await session.tool('Read', { file_path: client.path('README.md') }, async () => 'private file');
  session.append(session.line('assistant', [{ type: 'text', text: 'after a cd' }], { cwd: client.dir }));
  await session.stop('Walrus_2031x');
  assert.match(project.reachable(), 'after a cd');
  assert.not.match(project.reachable(), /private|Walrus/);
});

test.run();
