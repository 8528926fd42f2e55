import MarkdownIt from 'markdown-it';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { lastChecks } from '../../lib/features/attribution/review/checks.ts';
import { quotation } from '../../lib/pages/markdown.ts';
import { CodexLog } from '../record/codex.ts';
import { jsonl } from '../import/support.ts';
import { SnapshotSession } from '../support/checkpoints.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { code, existing, shifted, text } from './support.ts';

const PROBLEM = 'Uploads hang when the server answers 503. What can we do?';

/** One session does other work on main, and then the branch `retry`. */
async function branch() {
  const project = sandbox();
  existing(project, { 'upload.js': text(code('upload')) });
  const session = new ClaudeSession(project, { id: 'session1' });
  await session.play('Write the unrelated mailer', () => session.write('mail.js', text(code('mail'))));
  project.commit('Add the mailer');
  project.git('switch', '--quiet', '--create', 'retry');
  const run = (command, output) => session.tool('Bash', { command }, () => output);
  await session.play(PROBLEM, undefined, 'I could queue them and send them later. Shall I?');
  await session.play(
    'yes',
    () => session.write('upload.js', text(code('upload'), code('enqueue'))),
    'They are queued.',
  );
  await session.play(
    'No, back off instead <b>@team</b>',
    async () => {
      await session.write('upload.js', text(code('upload'), code('backOff')));
      await run('npm run lint', '');
      await session.write('delay.js', text(code('delay')));
      await run('npm test 2>&1 | tail -3', '2 failed');
    },
    'It now waits twice as long each time.',
  );
  project.write('notes.txt', 'by hand\n');
  project.commit('Back off');
  return project;
}

function assertExplains({ problem, sessions, checks, unattributed, totals }) {
  assert.equal(problem, { text: PROBLEM, turn: 2, from: 'prompt', session_id: 'session1' });
  assert.equal(
    sessions[0].turns.map(({ turn, is_correction, files, undone }) => [
      turn,
      is_correction,
      files.map(({ path }) => path),
      undone?.files,
    ]),
    [
      [2, false, [], undefined],
      [3, false, [], ['upload.js']],
      [4, true, ['delay.js', 'upload.js'], undefined],
    ],
  );
  assert.equal(
    checks.map(({ command, result, edits_after }) => [command, result, edits_after]),
    [
      ['npm test', 'failed', false],
      ['npm run lint', 'passed', true],
    ],
  );
  assert.equal(unattributed, [{ path: 'notes.txt', lines: 1 }]);
  assert.equal([totals.added_lines, totals.agent_lines, totals.turns], [9, 8, 3]);
}

test('a review tells the problem, the turns, the checks and the cost of this branch alone', async () => {
  using project = await branch();
  const review = await project.json('review');
  assertExplains(review);
  const all = (await project.json('stats')).totals.cost_usd;
  assert.ok(review.totals.cost_usd > 0 && review.totals.cost_usd < all);
  const { stdout } = await project.libra(['review']);
  assert.match(stdout, '**Correction:** “No, back off instead \\<b\\>`@team`');
  assert.match(stdout, '## Tried and undone\n\n- “I could queue them');
  assert.not.match(stdout, 'mailer');
});

test('it is the same for a range, a squash, a merge and the branch that was merged', async () => {
  using project = await branch();
  assertExplains(await project.json('review', 'main...retry'));
  project.git('switch', '--quiet', 'main');
  assertExplains(await project.json('review', 'retry'));
  project.git('merge', '--quiet', '--squash', 'retry');
  assertExplains(await project.json('review', project.commit('Squashed')));
  project.git('reset', '--quiet', '--hard', 'HEAD~');
  project.git('merge', '--quiet', '--no-ff', '--no-edit', 'retry');
  for (const name of ['HEAD', 'retry']) assertExplains(await project.json('review', name));

  for (const [args, message] of [
    ['review', 'no commits that the default branch lacks'],
    ['review nothing..main', '"nothing" is not a commit'],
  ]) {
    const { status, stderr } = await project.libra(args.split(' '));
    assert.equal([status, stderr.includes(message)], [128, true], stderr);
  }
});

test("a person's later commit makes a check stale", async () => {
  using project = await branch();
  project.write('delay.js', text(code('byHand')));
  shifted(project, 1).commit('By hand');
  assert.ok((await project.json('review')).checks.every(({ edits_after }) => edits_after));
});

test('the page has each hunk beside its reason', async () => {
  using project = await branch();
  await project.json('review', '-o', 'out.html');
  const pairs = project.read('out.html').split('<div class="pair">').slice(1);
  assert.match(
    pairs.find((pair) => pair.includes('backOff')),
    /<aside>.*No, back off instead &lt;b&gt;.*twice as long/,
  );
  assert.match(
    pairs.find((pair) => pair.includes('by hand')),
    '1 line unattributed',
  );
  assert.match(project.read('out.html'), /<summary.*turn 3.* yes .*I could queue them.*<\/summary>/);
});

test('files that were deleted or renamed on the way keep their turns', async () => {
  using project = sandbox();
  existing(project, { 'old/dead.js': text(code('dead')), 'stale.js': text(code('stale')) });
  project.git('switch', '--quiet', '--create', 'tidy');
  const session = new SnapshotSession(project);
  await session.play('Remove the dead module', () => session.shell('git rm -rq old'));
  await session.play('Try a queue', () => session.write('queue.js', text(code('queue'))));
  project.git('clean', '--force');
  project.git('rm', '--quiet', 'stale.js');
  await session.play('Add a helper', async () => {
    await session.write('h.js', text(code('one'), code('two')));
    await session.tool('Bash', { command: 'npm test' });
  });
  project.commit();
  await session.play('Name the result better', () => session.shell('sed -i s/twoResult/second/ h.js'));
  project.git('mv', 'h.js', 'helper.js');
  project.commit();

  const { sessions, unattributed, checks } = await project.json('review');
  assert.equal(
    sessions[0].turns.map(({ files, undone }) => [files.map(({ path }) => path), undone?.files]),
    [
      [['old/dead.js'], undefined],
      [[], ['queue.js']],
      [['helper.js'], undefined],
      [['helper.js'], undefined],
    ],
  );
  assert.equal(unattributed, [{ path: 'stale.js', lines: 0 }]);
  assert.ok(checks[0].edits_after);
});

test('a reverted turn was tried and undone, and the page names changes that have no lines', async () => {
  using project = sandbox();
  project.git('switch', '--quiet', '--create', 'retry');
  const session = new SnapshotSession(project);
  await session.play('Try a queue', () => session.write('queue.js', text(code('queue'))));
  const { checkpoints } = await project.json('checkpoint', 'list');
  await project.json('checkpoint', 'revert', checkpoints[0].id, '--apply');
  await session.play('Back off instead', () => session.write('delay.js', text(code('delay'))));
  project.write('logo.png', '\0');
  project.git('mv', 'README.md', 'MANUAL.md');
  project.commit();
  const { stdout } = await project.libra(['review', '--format', 'html']);
  assert.match(stdout, /Tried and undone.*Try a queue.*3 lines in queue\.js/);
  assert.match(stdout, /rename from README\.md.*Binary files/s);
});

test('a prompt that was taken back is no decision', async () => {
  using project = sandbox();
  project.git('switch', '--quiet', '--create', 'retry');
  const added = code('delay').map((line) => `+${line}`);
  const input = text('*** Begin Patch', '*** Add File: delay.js', added, '*** End Patch');
  const log = new CodexLog(project).prompt(PROBLEM).reply('1. Queue\n2. Back off\n\nWhich?');
  log.prompt('Rewrite it in Rust').reply('1. Tokio\n2. Smol\n\nWhich?').takeBack(1).prompt('2');
  log.add('response_item', { type: 'custom_tool_call', call_id: 'a', name: 'apply_patch', input });
  log.add('response_item', { type: 'custom_tool_call_output', call_id: 'a', output: 'Success.' });
  project.write(log.path, jsonl(log.records));
  project.write('delay.js', text(code('delay')));
  project.commit();
  await project.json('import');
  const { stdout } = await project.libra(['review']);
  assert.match(stdout, 'Accepts: “2. Back off”');
  assert.not.match(stdout, 'Rust');
});

test('sessions are told in one order of time, against a mainline of another name', async () => {
  using project = sandbox();
  project.git('branch', '--move', 'trunk');
  project.git('switch', '--quiet', '--create', 'work');
  const [one, other] = [new ClaudeSession(project), new ClaudeSession(project)];
  for (const [name, session] of Object.entries({ upload: one, manual: other, jitter: one })) {
    await session.play(`Write the ${name}`, () => session.write(`${name}.js`, text(code(name))));
  }
  project.commit();
  assert.match((await project.libra(['review'])).stdout, /the upload[^]*the manual[^]*the jitter/);
  project.git('branch', '--move', 'trunk', 'stable');
  assert.match((await project.libra(['review'])).stderr, 'libra review BASE..HEAD');
});

test('a long branch still fits a description', async () => {
  using project = sandbox();
  project.git('switch', '--quiet', '--create', 'long');
  const session = new ClaudeSession(project);
  for (let index = 0; index < 14; index++) {
    const words = `Step ${index}. ${'Many *words* here. '.repeat(50)}`;
    await session.play(words, () => session.write(`f${index}.js`, text(code(`step${index}`))), words);
  }
  project.commit();
  const { stdout } = await project.libra(['review']);
  assert.ok(stdout.length < 6000);
  assert.match(stdout, /and \d+ more turns, which wrote/);
});

test("a check's result comes from its status only where that is its own", () => {
  for (const [subject, tool, expected] of [
    ['cd api && go test ./...', { output: '' }, 'go test ./... passed'],
    ['pytest -x', { output: '', failed: true }, 'pytest -x failed'],
    ['cargo test | tail', { output: 'test result: FAILED' }, 'cargo test failed'],
    ['cargo test', { output: 'Process running with session ID 5\nOutput:\nCompiling' }, 'cargo test unknown'],
    ['make lint || true', { output: 'hm' }, 'make lint unknown'],
    ['npx tsc && npm test', { output: '', failed: true }, 'npx tsc && npm test failed'],
    ['grep -r test . ; test -f x; git checkout lint; npm install jest', { output: '' }, ''],
  ]) {
    const steps = [{ event: { at: '1' }, tool, view: { action: 'shell', subject, edits: [] } }];
    assert.is(
      lastChecks([{ steps }], new Set())
        .map(({ command, result }) => `${command} ${result}`)
        .join(),
      expected,
    );
  }
});

test('a quotation is only words and code', () => {
  const pieces = [
    '`',
    '``',
    '\\',
    '*',
    '**',
    '<img>',
    '[a](b)',
    '![',
    ']',
    '\n',
    '# ',
    '@a',
    '#1',
    'http://a',
    ' ',
    '_',
    'x',
    '|',
  ];
  const viewer = new MarkdownIt({ html: true, linkify: true });
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), (list) => {
    const [{ children }] = viewer.parseInline(`“${quotation(list.join(''), 40)}” \`end\``, {});
    assert.ok(children.every(({ type }) => ['text', 'text_special', 'code_inline'].includes(type)));
    assert.is(children.at(-1).content, 'end');
  });
  fc.assert(property, { seed: 16, numRuns: 3000 });
});

test.run();
