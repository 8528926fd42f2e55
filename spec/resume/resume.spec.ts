import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fit } from '../../lib/features/resume/fit.ts';
import { claudeRecords, importText, jsonl } from '../import/support.ts';
import { seal } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';

test('resuming writes a new transcript each time, of which nothing is stored again', async () => {
  using project = sandbox();
  const session = await new ClaudeSession(project).play('Start here', (agent) => agent.shell('echo output'));
  const original = project.read(session.transcript);

  for (const agent of ['claude-code', 'codex']) {
    const { session_id, transcript, command } = await project.json(
      'agent',
      'session',
      'resume',
      session.id,
      '--agent',
      agent,
    );
    assert.match(command, session_id);
    assert.match(project.read(transcript), /Start here[^]*output[^]*Done\./);
    assert.is((await seal(project, agent, session_id, { transcripts: [transcript] })).records, 0);
  }
  assert.is(project.read(session.transcript), original);
});

test('a continuation names its origin, and is resumed with that history', async () => {
  using project = sandbox();
  const origin = await new ClaudeSession(project).play('First thoughts');
  const { session_id: id } = await project.json('agent', 'session', 'resume', origin.id);
  const continuation = await new ClaudeSession(project, { id }).play('Second thoughts');
  await origin.play('Another way');

  const { summary } = await continuation.read();
  assert.equal([summary.origin, summary.turns, summary.tokens.output], [origin.id, 1, 5]);
  const rebuilt = project.read((await project.json('agent', 'session', 'resume', id)).transcript);
  assert.match(rebuilt, /First thoughts[^]*Second thoughts/);
  assert.not.match(rebuilt, 'Another way');
});

test("a Windows machine's paths become this work tree's", async () => {
  using project = sandbox();
  project.write('src/a.js', 'a\n');
  const say = claudeRecords('old', 'C:\\work\\app');
  const records = [
    say.prompt('Look at c:\\work\\app\\src\\a.js, not C:\\work\\apple'),
    ...say.tool('Read', { file_path: 'C:\\work\\app\\src\\a.js' }, 'a'),
    ...say.tool('Bash', { command: 'cd /c/work/app && cat "C:/work/app/src/a.js"' }, 'a'),
  ];
  await importText(project, 'old', jsonl(records));

  const rebuilt = project.read((await project.json('session', 'resume', 'old')).transcript);

  const file = project.path('src/a.js');
  assert.match(rebuilt, `Look at ${file}, not C:\\\\work\\\\apple`);
  assert.match(rebuilt, `"file_path":"${file}"`);
  assert.match(rebuilt, `cd ${project.dir} && cat \\"${file}\\"`);
});

test('any conversation fits, with its first prompt and its last message', () => {
  const text = fc.nat(3000).map((length) => 'x'.repeat(length));
  const message = fc.oneof(
    fc.record({ role: fc.constantFrom('user', 'assistant'), text }),
    fc.record({
      role: fc.constant('tool'),
      name: fc.constant('Bash'),
      input: fc.record({ command: text }),
      output: text,
    }),
  );
  fc.assert(
    fc.property(fc.array(message, { maxLength: 200, size: 'max' }), (middle) => {
      const whole = [{ role: 'user', text: 'first' }, ...middle, { role: 'assistant', text: 'last' }];
      const { messages, dropped } = fit(whole, 20_000);
      assert.ok(JSON.stringify(messages).length <= 20_000 + messages.length + 1);
      assert.equal([messages[0], messages.at(-1), messages.length + dropped], [whole[0], whole.at(-1), whole.length]);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test.run();
