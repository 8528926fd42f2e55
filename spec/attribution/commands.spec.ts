import { rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { code, edit, text, turn } from './support.ts';

const ID = '11111111-2222-4333-8444-555555555555';

async function worked() {
  const project = sandbox();
  const session = new ClaudeSession(project, { id: ID });
  await session.play('Add \x1b]0;a parser\nwith care', () => session.write('src/app.js', text(code('parse'))));
  project.write('src/app.js', text('// mine', code('parse')));
  return Object.assign(project, { session, oid: project.commit('Add a parser') });
}

test('blame shows the turn behind each line, and its prompt below', async () => {
  using project = await worked();
  const short = project.oid.slice(0, 8);
  const { stdout } = await project.at('src').libra(['agent', 'blame', 'app.js', '-L', '1,2']);
  assert.is(
    stdout,
    text(
      `${short}  Dev          1  // mine`,
      `${short}  11111111 #1  2  export function parse(input) {`,
      '',
      '11111111 #1  claude-code, claude-opus-4-5: 1 line',
      '    Intent   Add ␛]0;a parser with care',
      '    Outcome  Done.',
      '',
      'Agents wrote 1 of 2 lines (50%); 1 unattributed.',
    ),
  );

  await project.session.play('Check', (session) => edit(session, 'src/app.js', 'validate(', 'verify('));
  const { lines } = await project.json('agent', 'blame', 'src/app.js', '-L1,1', '-L3,4');
  assert.equal(
    lines.map(({ line, commit, session_id, turn: number }) => [line, commit, session_id, number]),
    [
      [1, project.oid, null, null],
      [3, project.oid, ID, 1],
      [4, '0'.repeat(40), ID, 2],
    ],
  );
});

test('why explains commits, ranges and lines', async () => {
  using project = await worked();
  const { stdout } = await project.libra(['agent', 'why']);
  assert.match(
    stdout,
    'Agents wrote 4 of 5 new lines (80%); 1 unattributed.\n\n11111111  claude-code, claude-opus-4-5: wrote 4 lines\n',
  );
  assert.match(stdout, ': wrote 4 lines\n    Intent   Add ␛]0;a parser\n             with care\n');

  const { commits } = await project.json('agent', 'why', 'HEAD~', 'HEAD~..', 'src/app.js:1', 'src/app.js:2-3');
  assert.equal(
    commits.map(({ commit, sessions }) => [commit === project.oid, sessions.map(({ id, lines }) => [id, lines])]),
    [
      [false, []],
      [true, [[ID, 4]]],
      [true, []],
      [true, [[ID, 2]]],
    ],
  );
});

test('why writes an Agent Trace record', async () => {
  using project = await worked();
  const { id, timestamp, tool, ...record } = JSON.parse(
    (await project.libra(['agent', 'why', '--format', 'agent-trace'])).stdout,
  );
  const url = `libra:session/claude-code/${ID}`;
  assert.match(id, /^[0-9a-f]{8}-[0-9a-f]{4}-5[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}$/);
  assert.equal([Date.parse(timestamp) / 1000, tool.name], [Number(project.git('log', '-1', '--format=%ct')), 'libra']);
  const conversation = {
    url,
    contributor: { type: 'ai', model_id: 'anthropic/claude-opus-4-5' },
    ranges: [{ start_line: 2, end_line: 5 }],
    related: [{ type: 'prompt', url: `${url}#turn-1` }],
  };
  assert.equal(record, {
    version: '0.1.0',
    vcs: { type: 'git', revision: project.oid },
    files: [{ path: 'src/app.js', conversations: [conversation] }],
  });
});

test('a file whose content the clone lacks is left out, with a warning', async () => {
  using project = sandbox();
  await turn(project, 'A', (session) => session.write('app.js', text(code('parse'))));
  project.write('large.txt', 'absent\n');
  project.commit();
  rmSync(project.path('.git/objects', project.git('rev-parse', 'HEAD:large.txt').replace(/../, '$&/')));
  rmSync(project.path('large.txt'));
  const { commits, problems } = await project.json('agent', 'why');
  assert.is(commits[0].agent_lines, 4);
  assert.match(problems[0], 'large.txt is left out');
});

test('bad input names its cause', async () => {
  using project = sandbox();
  for (const [args, status, message] of [
    ['blame nothing.js', 128, 'nothing.js is not a file in this work tree'],
    ['blame ../outside.js', 128, 'is outside the repository'],
    ['why README.md:9', 129, 'README.md has only 1 line'],
    ['why nothing', 128, '"nothing" is not a commit'],
    ['why --format xml', 129, '--format cannot be "xml"'],
  ]) {
    const result = await project.libra(`agent ${args}`.split(' '));
    assert.equal([result.status, result.stdout], [status, '']);
    assert.match(result.stderr, message);
  }
});

test.run();
