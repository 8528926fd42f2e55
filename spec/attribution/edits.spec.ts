import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { claudeRecords, importText, jsonl } from '../import/support.ts';
import { journal, optIn, seal } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { authors, blamed, code, edit, existing, read, text, turn, why } from './support.ts';

test('lines that an edit or a rewrite only kept stay with whoever wrote them', async () => {
  using project = sandbox();
  project.write('app.js', text(code('person')));
  await turn(project, 'A', (session) =>
    edit(session, 'app.js', text(code('person')), text(code('person'), code('edited'))),
  );
  await turn(project, 'B', async (session) => {
    await read(session, 'app.js');
    await session.write('app.js', project.read('app.js') + text(code('rewritten')));
  });
  assert.is(await authors(project, 'app.js'), '....AAAABBBB');
  project.commit();
  assert.is(await authors(project, 'app.js'), '....AAAABBBB');
});

test("a line that a person changes or adds amid an agent's gets no session; brackets follow their block", async () => {
  using project = sandbox();
  await turn(project, 'A', (session) => session.write('app.js', text(code('one'), '', code('two'))));
  const changed = code('two').with(2, `${code('two')[2]} // checked`);
  project.write('app.js', text(code('one'), '', changed, '', 'if (mine) {', '  go();', '}'));
  project.commit();
  assert.is(await authors(project, 'app.js'), 'AAAAAAA......');
});

test('each line names the turn that wrote it, though another turn wrote the same words', async () => {
  using project = sandbox();
  const block = (name) => [`test('${name}', () => {`, '  const folder = makeTemporaryFolder();', '});'];
  const session = new ClaudeSession(project, { id: 'A', model: 'model-1' });
  await session.play('First', () => session.write('app.js', text(block('one'), '// end')));
  session.model = 'model-2';
  await session.play('Second', () => edit(session, 'app.js', '// end', text(block('two')).trim()));
  project.commit();
  const lines = (await blamed(project, 'app.js')).map(({ turn: n, prompt, model }) => `${n} ${prompt} ${model}`);
  assert.equal(lines, [...Array(3).fill('1 First model-1'), ...Array(3).fill('2 Second model-2')]);
});

test('an edit of part of a line counts for that line, and for all only if it replaced all', async () => {
  using project = sandbox();
  existing(project, { 'app.js': text('a = old(1);', 'b = old(2);', 'c = low(3);', 'd = low(4);') });
  await turn(project, 'A', async (session) => {
    await edit(session, 'app.js', 'old(', 'fresh(', true);
    await edit(session, 'app.js', 'low', 'high');
  });
  project.write('app.js', project.read('app.js').replace('low', 'high'));
  project.commit();
  assert.is(await authors(project, 'app.js'), 'AAA.');
});

test('a refused edit wrote nothing, even if a person then types its lines', async () => {
  using project = sandbox();
  await turn(project, 'A', (session) => {
    const input = { file_path: project.path('app.js'), content: text(code('offered')) };
    session.append(session.line('assistant', [{ type: 'tool_use', id: 'call', name: 'Write', input }]));
    session.append(session.line('user', [{ type: 'tool_result', tool_use_id: 'call', content: 'No', is_error: true }]));
  });
  project.write('app.js', text(code('offered')));
  project.commit();
  assert.is(await authors(project, 'app.js'), '....');
});

test("an agent that moves or commits a person's lines did not write them", async () => {
  using project = sandbox();
  existing(project, { 'a.js': text(code('stays'), code('person')) });
  project.write('notes.txt', 'A long line that a person typed by hand.\n');
  await turn(project, 'A', async (session) => {
    await session.write('b.js', text(code('person')));
    await edit(session, 'a.js', text(code('person')), '');
    await session.shell('git add --all && git commit --quiet -m "Move a function"');
  });
  assert.is((await authors(project, 'b.js')) + (await authors(project, 'notes.txt')), '.....');
  const { agent_lines, sessions } = await why(project);
  assert.equal(
    [agent_lines, sessions.map(({ id, lines, moved, committed }) => [id, lines, moved, committed])],
    [0, [['A', 0, 4, true]]],
  );
});

test('a commit that only deletes leads to the session that deleted', async () => {
  using project = sandbox();
  existing(project, { 'a.js': text(code('stays'), code('goes')) });
  await turn(project, 'A', (session) => edit(session, 'a.js', text(code('goes')), ''));
  project.commit();
  const [{ id, lines, removed }] = (await why(project)).sessions;
  assert.equal([id, lines, removed], ['A', 0, 3]);
});

test("a fork's copy of a call counts for the original session", async () => {
  using project = sandbox();
  const original = await turn(project, 'O', (session) => session.write('app.js', text(code('one'))));
  const fork = new ClaudeSession(project, { id: 'F' });
  fork.append(readFileSync(original.transcript, 'utf8').replaceAll('"sessionId":"O"', '"sessionId":"F"'));
  await fork.play('Go on', () => fork.write('more.js', text(code('two'))));
  project.commit();
  assert.is((await fork.read()).summary.tool_calls, 2);
  assert.is((await authors(project, 'app.js')) + (await authors(project, 'more.js')), 'OOOOFFFF');
});

test('a line that was stored redacted is found, and the cache holds no secret', async () => {
  using project = sandbox();
  const token = `ghp_${'aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hJ'.padEnd(36, 'x')}`;
  await turn(project, 'A', (session) => session.write('app.js', text(`const token = '${token}';`, code('one'))));
  assert.is(await authors(project, 'app.js'), 'AAAAA');
  assert.not.match(project.everythingStored(), token);
});

test('paths from another machine or folder still match, but a namesake in this repository does not', async () => {
  using project = sandbox();
  const say = claudeRecords('A', 'C:\\work\\shop');
  const write = say.tool('Write', { file_path: 'C:\\work\\shop\\src\\app.js', content: text(code('one')) });
  await importText(project, 'A', jsonl([say.prompt('Write it'), ...write]));
  await turn(project, 'B', (session) => session.write('docs/index.js', text(code('two'))));
  project.write('src/app.js', text(code('one')));
  project.write('index.js', text(code('two')));
  project.commit();
  assert.is((await authors(project, 'src/app.js')) + (await authors(project, 'index.js')), 'AAAA....');
});

test('text that a command spells out needs no checkpoint', async () => {
  using project = sandbox();
  await turn(project, 'A', (session) =>
    session.shell(`cat > app.js <<'END'\n${text(code('one'))}END\necho "const limit = 10;" >> app.js`),
  );
  project.commit();
  const lines = (await blamed(project, 'app.js')).map(({ session_id, evidence }) => `${session_id} ${evidence}`);
  assert.equal(lines, Array(5).fill('A shell'));
});

test("a Codex patch's added lines count, and its context does not", async () => {
  using project = sandbox();
  optIn(project, 'codex');
  project.write('app.js', text(code('person'), code('agent')));
  const hunk = [...code('person').map((line) => ` ${line}`), ...code('agent').map((line) => `+${line}`)];
  const command = text('*** Begin Patch', '*** Update File: app.js', '@@', hunk, '*** End Patch');
  const call = { tool_name: 'apply_patch', tool_use_id: 'call', tool_input: { command }, tool_response: 'Success.' };
  journal(project, 'codex', 'tool-use', { session_id: 'X', turn_id: 'turn', cwd: project.dir, ...call });
  await seal(project, 'codex', 'X');
  project.commit();
  assert.is(await authors(project, 'app.js'), '....XXXX');
});

test.run();
