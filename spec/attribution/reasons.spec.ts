import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { renderBlame } from '../../lib/cli/commands/attribution/blame-view.ts';
import { renderWhy } from '../../lib/cli/commands/attribution/why-view.ts';
import { screenOf } from '../../lib/cli/text/screen.ts';
import { widthOf } from '../../lib/cli/text/width.ts';
import { reasonsOf } from '../../lib/reasons/reasons.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { blamed, code, text, why } from './support.ts';

const EDIT = Symbol('edit');
const REQUEST = 'Uploads hang when the server answers 503. What can we do?';
const OPTIONS = text(
  'The retry loop has no delay.',
  '',
  '1. **Back off**: wait twice as long each time',
  '2. **Queue**: hand the upload to a worker',
  '   that runs later',
  '3. **Give up**: fail at once',
  '',
  'Which do you prefer?',
);

/** Each turn is its prompt, and then replies and edits. */
function lastReason(...turns) {
  const edit = { event: { kind: 'tool-use' }, tool: {}, view: { edits: [{ path: 'a' }] } };
  const built = turns.map(([prompt, ...rest], index) => {
    const steps = rest.map((step) => (step === EDIT ? edit : { event: { kind: 'reply', text: step } }));
    const replies = steps.filter(({ tool }) => !tool).map(({ event }) => event);
    return {
      number: index + 1,
      prompt: { text: prompt, at: '' },
      steps,
      replies,
      calls: steps.filter(({ tool }) => tool),
    };
  });
  return reasonsOf(built).at(-1);
}

test('a choice gives the chosen item, and no other', () => {
  for (const prompt of ['2', 'option 2', "let's do #2 please", 'the second one', '2.']) {
    const { text: quoted, ...place } = lastReason([REQUEST, OPTIONS], [prompt, EDIT]).intent;
    assert.equal(place, { turn: 1, from: 'reply' }, prompt);
    assert.match(quoted, 'hand the upload to a worker\n   that runs later');
    assert.not.match(quoted, /Back off|Give up/);
  }
  assert.match(lastReason([REQUEST, OPTIONS], ['1 and 3', EDIT]).intent.text, /Back off[^]*Give up/);
});

test('a choice is found in any kind of list, however it is worded', () => {
  const lists = [
    'A) Wait\nB) Queue\nC) Fail',
    '**Option A: Wait**\nmore\n\n**Option B: Queue**\nmore\n\n**Option C: Fail**\nmore',
    '### 1. Wait\nmore\n\n### 2. Queue\nmore\n\n### 3. Fail\nmore',
    '- Wait\n- Queue\n- Fail',
    '**A** — Wait\n**B** — Queue\n**C** — Fail',
    '| # | What |\n|---|---|\n| 1 | Wait |\n| 2 | Queue |\n| 3 | Fail |',
    '方案1：Wait\n方案2：Queue\n方案3：Fail',
  ];
  const seconds = ['2', '２', 'the second', 'option two', 'I prefer 2', 'la 2', '第二个', '2で', 'the queue one'];
  const cases = [...seconds.map((prompt) => [prompt, 'Queue']), ['the last one', 'Fail'], ['1-3', 'Wait,Queue,Fail']];
  for (const list of lists) {
    for (const [prompt, expected] of [...cases, ['do 1 and skip 2, 3', 'Wait']]) {
      const { intent } = lastReason([REQUEST, `It has no delay.\n\n${list}\n\nWhich?`], [prompt, EDIT]);
      assert.is(intent.text.match(/Wait|Queue|Fail/g)?.join(), expected, `${prompt}: ${list}`);
    }
  }
});

test('an offer stands after one more tool call, and a refusal does not accept it', () => {
  const offer = 'I would add a delay. Shall I?';
  for (const prompt of ['makes sense', "d'accord", 'давай', 'お願いします', 'yes, but five seconds at most']) {
    assert.is(lastReason([REQUEST, offer, EDIT, 'Noted.'], [prompt, EDIT]).intent.text, offer, prompt);
  }
  assert.is(lastReason([REQUEST, offer], ['No, thanks', EDIT]).intent.text, REQUEST);
});

test('"ok" before a new request accepts nothing, nor does "yes" when nothing was offered', () => {
  const [okay, yes] = ['ok now add a README with install steps', 'yes, add a README with install steps'];
  assert.is(lastReason([REQUEST, OPTIONS], [okay, EDIT]).intent.text, okay);
  assert.is(lastReason([REQUEST, EDIT, 'I added the delay.'], [yes, EDIT]).intent.text, yes);
});

test('assent gives the proposal, even past an interruption', () => {
  for (const prompt of ['yes', 'Go ahead!', 'sounds good, do it', 'can you add that?', '好的', '👍']) {
    const proposal = 'I would add a delay that doubles, up to a minute. Shall I?';
    assert.equal(lastReason([REQUEST, proposal], ['yes'], [prompt, EDIT]).intent, {
      text: proposal,
      turn: 1,
      from: 'reply',
    });
  }
});

test('a routine step carries the earlier request on', () => {
  for (const prompt of ['continue', 'commit and push', 'ok, keep going', 'yes']) {
    const { intent } = lastReason([REQUEST, EDIT, 'I added the delay.'], ['continue', EDIT, 'More.'], [prompt, EDIT]);
    assert.equal(intent, { text: REQUEST, turn: 1, from: 'prompt' }, prompt);
  }
});

test('a request of its own stays the intent, however short', () => {
  for (const prompt of [
    'Add a MIT licence',
    'Add a retry limit',
    'Push notifications on Android',
    'fix the commit hook',
    'ok add a README',
    'Wait 2 seconds between tries',
    'Upgrade to version 3',
    'Mend the tests first',
    '添加重试逻辑',
  ]) {
    assert.equal(lastReason([REQUEST, OPTIONS], [prompt, EDIT]).intent, { text: prompt, turn: 2, from: 'prompt' });
  }
});

test("an errand gives the agent's diagnosis", () => {
  const found = 'The test fails because the clock is read twice, once on each side of midnight.';
  const { intent } = lastReason(['tests are failing', 'Let me look.', `${found} Let me fix it:`, EDIT, 'Done.']);
  assert.equal(intent, { text: found, turn: 1, from: 'reply' });
});

test('the outcome is the closing explanation, without cheers or narration', () => {
  const explanation = `The loop now waits between tries, ${'and waits longer each time, '.repeat(3)}up to a minute.`;
  const closing = `Perfect! All 12 tests pass. Here's a summary:\n\n${explanation}`;
  assert.is(lastReason([REQUEST, 'I will edit it.', EDIT, closing, 'Committed.']).outcome, explanation);
  assert.is(lastReason([REQUEST, 'Now let me edit it:', EDIT]).outcome, null);
  assert.is(lastReason([REQUEST, EDIT, 'It waits now. Checking the diff:']).outcome, 'It waits now.');
});

test('every quoted line is in the turn that is pointed to', () => {
  const pieces = [
    'yes',
    '2',
    '\n',
    '\n\n',
    '1. One',
    '2. Two',
    '```',
    '| a |',
    '## Option 2',
    '?',
    ' ',
    'word '.repeat(70),
    '😀',
  ];
  const any = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((list) => list.join(''));
  const property = fc.property(fc.array(fc.tuple(any, any), { minLength: 1, maxLength: 3 }), (turns) => {
    const { intent } = lastReason(...turns);
    const source = intent && turns[intent.turn - 1][intent.from === 'prompt' ? 0 : 1];
    for (const part of intent?.text.split(/[\n…]/) ?? []) assert.ok(source.includes(part.trim()), part);
    assert.ok(!intent || (intent.text.length < 900 && intent.text.isWellFormed()));
  });
  fc.assert(property, { seed: 16, numRuns: 2000 });
});

test('why and blame show the reason, fit 80 columns, and call the rest unattributed', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project, { id: 'talked' });
  await session.play(REQUEST, undefined, OPTIONS);
  await session.play(
    '1',
    () => session.write('app.js', text(code('backOff'), `\t// ${'long '.repeat(30)}`)),
    'It **backs off** now.',
  );
  project.commit();
  const { stdout } = await project.libra(['why']);
  assert.match(
    stdout,
    /Prompt {3}1\n {4}Intent {3}\(reply of turn 1\) [^]*wait twice as long[^]*Outcome {2}It backs off now\./,
  );
  assert.match(stdout, `: earlier in the session\n    Intent   ${REQUEST}\n`);
  const terminal = (columns) => screenOf({ isTTY: true, columns }, { NO_COLOR: '1' });
  const sessions = { idLength: () => 8 };
  const narrow = renderBlame(await blamed(project, 'app.js'), sessions, terminal(80));
  assert.match(narrow, 'Back off');
  assert.ok(narrow.split('\n').every((line) => widthOf(line) <= 80));
  const narrower = renderWhy([await why(project)], sessions, terminal(40));
  assert.ok(
    narrower.split('\n').every((line) => widthOf(line) <= 40),
    narrower,
  );
  assert.match((await project.libra(['blame', 'README.md'])).stdout, '1 line, unattributed.');
});

test.run();
