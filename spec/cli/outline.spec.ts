import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { code, text } from '../attribution/support.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';

async function worked() {
  const project = sandbox();
  await new ClaudeSession(project, { id: 'older' }).play('An older session');
  project.git('switch', '--quiet', '--create', 'parser');
  const session = new ClaudeSession(project, { id: 'latest1' });
  await session.play('Add a parser', () => session.write('app.js', text(code('parse'))), 'It parses.');
  const oid = project.commit('Parse').slice(0, 8);
  for (const number of [2, 3, 4])
    await session.play(`Question ${number}`, undefined, `${'Long answer. '.repeat(60)}End ${number}.`);
  const show = async (flags) => (await project.libra(['session', 'show', 'last', ...flags.split(' ')])).stdout;
  return Object.assign(project, { oid, show });
}

test('an outline and an export are headed by the files, commits and cost', async () => {
  using project = await worked();
  const outline = await project.show('--outline');
  assert.match(outline, new RegExp(`Cost +\\S*\\$[^]*Files +app.js\nCommits +${project.oid} Parse\n`));
  assert.match(
    outline,
    `Intent   Add a parser\n    Outcome  It parses.\n    Files    app.js\n    Commits  ${project.oid}\n`,
  );
  assert.not.match(outline, 'End 2');
  for (const format of ['md', 'html']) {
    const { content } = await project.json('session', 'export', 'last', '--format', format);
    assert.match(content, new RegExp(`Files.{1,12}app.js[^]*Commits.{1,12}${project.oid} Parse`));
  }
});

test('a range of turns, and a budget whose last line leads to the rest', async () => {
  using project = await worked();
  const turnsIn = (output) => Array.from(output.matchAll(/^Turn (\d) {2}/gm), ([, number]) => number).join('');
  for (const [range, expected] of [
    ['2-3', '23'],
    ['3-', '34'],
    ['3-99', '34'],
    ['last', '4'],
  ]) {
    assert.is(turnsIn(await project.show(`--turn ${range}`)), expected);
  }
  assert.is((await project.libra(['session', 'show', 'last', '--turn', '3-2'])).status, 129);

  const first = await project.show('--max-chars 1600');
  assert.equal([first.length <= 1600, turnsIn(first)], [true, '12']);
  assert.match(first, /For the rest, run `libra session show latest1 --turn 3-4`.\n$/);
  const cut = await project.show('--turn 2 --max-chars 300');
  assert.ok(cut.length <= 300);
  assert.match(cut, /Question 2[^]*…[^]*End 2\.\n\nTurn 2 is cut short/);
});

test('--until and --author narrow every reading command', async () => {
  using project = await worked();
  for (const [flags, expected] of [
    ['--author DEV@example', 2],
    ['--author nobody[', 0],
    ['--until 1d', 0],
    ['--until 2999-01-01', 2],
  ]) {
    const json = (command) => project.json(...`${command} ${flags}`.split(' '));
    const counts = [
      (await json('session list')).total,
      (await json('stats')).totals.sessions,
      (await json('report -o -')).totals.sessions,
      (await json('search older parser')).sessions.length,
    ];
    assert.equal(counts, Array(4).fill(expected), flags);
  }
});

test('resume takes a branch and warns; last names a checkpoint and a session to forget', async () => {
  using project = await worked();
  assert.is((await project.json('session', 'resume', 'main')).origin, 'older');
  const { stderr } = await project.libra(['session', 'resume', 'main']);
  assert.match(stderr, /worked on main, and you are on parser[^]*claude-code is not enabled here/);
  assert.not.match((await project.libra(['session', 'resume', 'parser'])).stderr, 'you are on');
  assert.match((await project.libra(['checkpoint', 'show', 'last'])).stdout, 'Question 4');
  await project.json('session', 'forget', 'last', '--yes');
  assert.is((await project.json('session', 'show', 'last')).session.id, 'older');
});

test.run();
