import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fit } from '../../lib/features/resume/fit.ts';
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
