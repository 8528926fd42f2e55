import { createHash } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { journal, ofKind, optIn, readSession, seal } from '../support/capture.ts';
import { ClaudeSession, USAGE } from '../support/claude-session.ts';
import { recordedRun, verbOf } from '../support/recordings.ts';
import { sandbox } from '../support/sandbox.ts';

const texts = (events, kind) => ofKind(events, kind).map(({ text }) => text);
const stored = (project, session) =>
  project.git('grep', '-h', '', `refs/libra/traces/claude-code/${session.id}`, '--', '*.jsonl');

test('a body that both witnesses saw is stored once', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  await session.play(
    'the prompt',
    () => session.tool('Bash', { command: 'the input' }, () => 'the output'),
    'the reply',
  );
  for (const body of ['the prompt', 'the input', 'the output', 'the reply']) {
    assert.is(stored(project, session).split(body).length - 1, 1, body);
  }
});

test('a reply that is half written at the stop is neither lost nor doubled', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  await session.prompt('Go');
  const line = session.line('assistant', [{ type: 'text', text: 'All done.' }]);
  session.append(line.slice(0, 60));
  await session.hook('stop', { last_assistant_message: 'All done.' });
  assert.equal(texts((await session.read()).events, 'reply'), ['All done.']);

  session.append(line.slice(60));
  await session.read();
  rmSync(session.transcript);
  await session.hook('session-end');

  const { summary, events } = await session.read();
  assert.equal(texts(events, 'reply'), ['All done.']);
  assert.is(summary.tokens.output, USAGE.output_tokens);
});

test('the transcript wins where the two differ, and puts late hooks in order', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  await session.prompt('Go');
  for (const id of ['a', 'b']) {
    session.append(session.line('assistant', [{ type: 'tool_use', id, name: 'Bash', input: { command: id } }]));
    session.append(
      session.line('user', [{ type: 'tool_result', tool_use_id: id, content: `all of ${id}`, is_error: id === 'b' }]),
    );
  }
  for (const id of ['b', 'a'])
    await session.hook('tool-use', { tool_name: 'Bash', tool_use_id: id, tool_response: 'cut' });
  await session.seal({ journalOnly: true });
  await session.stop();

  const calls = ofKind((await session.read()).events, 'tool-use').map(({ tool }) => [tool.output, tool.failed]);
  assert.equal(calls, [
    ['all of a', undefined],
    ['all of b', true],
  ]);
});

test('a session with no transcript is recorded from its hooks, even with no ids', async () => {
  using project = sandbox();
  const play = (verb, fields) => journal(project, 'claude', verb, { session_id: 'one', ...fields });
  const call = { tool_name: 'Bash', tool_input: { command: 'ls' } };
  for (const model of ['small', 'large']) {
    play('prompt', { prompt: 'again' });
    play('tool-use', call);
    play('tool-use', { ...call, tool_response: { stdout: model } });
    play('stop', { last_assistant_message: 'Done.', model });
    await seal(project, 'claude-code', 'one');
  }
  const { summary, events } = await readSession(project, 'one');
  assert.equal([summary.turns, summary.model], [2, 'large']);
  assert.equal(
    ofKind(events, 'tool-use').map(({ tool, turn }) => [turn, tool.output]),
    [
      [1, 'small'],
      [2, 'large'],
    ],
  );
  assert.equal(
    ofKind(events, 'model-update').map(({ model }) => model),
    ['large'],
  );
});

test('one model call is counted once, at its largest', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  await session.prompt('Go');
  for (const output_tokens of [1, 90, 40]) {
    session.append(session.line('assistant', [], { message: { id: 'msg_1', usage: { ...USAGE, output_tokens } } }));
    await session.seal();
  }
  assert.equal((await session.read()).summary.tokens, { input: 10, output: 90, cache_read: 100, cache_write: 1 });
});

test('a long session stores and reads only what was appended', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  const replies = Array.from({ length: 400 }, (_, index) =>
    session.line('assistant', [{ type: 'text', text: `reply ${index}` }]),
  );
  await session.play('Start', () => session.append(replies.join('')));
  const before = stored(project, session).length;

  // Were its start read again, this would add an event.
  const text = project.read(session.transcript);
  writeFileSync(session.transcript, text.replace(JSON.parse(replies[0]).uuid, 'x'.repeat(36)));
  session.append(replies[1]);
  await session.play('More');

  const { summary, events } = await session.read();
  assert.equal([summary.turns, ofKind(events, 'reply').length, summary.tokens.input], [2, 402, 4020]);
  assert.ok(stored(project, session).length - before < 3000);
});

test('long content and images become markers', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  const content = 'line of text\n'.repeat(30_000);
  const image = {
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data: Buffer.alloc(900, 7).toString('base64') },
  };
  await session.play('Go', async () => {
    await session.write('src/big.txt', content);
    await session.tool('mcp__browser__look', {}, () => [image]);
  });
  const [write, look] = ofKind((await session.read()).events, 'tool-use');
  assert.match(
    write.tool.input.content,
    `${content.length} bytes, sha256:${createHash('sha256').update(content).digest('hex').slice(0, 12)}`,
  );
  assert.equal(write.files, ['src/big.txt']);
  assert.match(look.tool.output, /^\[image: image\/png, 900 bytes, sha256:\w+\]$/);
});

test('no vendor prompt is kept, and no turn from another project', async () => {
  using project = sandbox();
  using other = sandbox();
  optIn(project, 'codex');
  const payloads = recordedRun(project, 'codex/run-basic');
  const [{ session_id: id, transcript_path: path }] = payloads;
  writeFileSync(path, project.read(path).replace(/("type":"turn_context".*?"cwd":")[^"]+/, `$1${other.dir}`));
  const secondTurn = payloads.slice(
    payloads.findLastIndex(({ hook_event_name }) => hook_event_name === 'SessionStart'),
  );
  for (const payload of secondTurn) journal(project, 'codex', verbOf(payload), payload);
  await seal(project, 'codex', id);

  assert.equal(texts((await readSession(project, id)).events, 'prompt'), ['Rename it and drop the README']);
  assert.not.match(project.everythingStored(), /greeting module|vendor text|environment_context/);
});

test('a secret that the hooks knew stays out of what a process without it seals later', async () => {
  using project = sandbox();
  const [secret, filed] = ['late', 'filed'].map((seed) => createHash('sha256').update(seed).digest('hex').slice(0, 24));
  project.write('.env', `OTHER_TOKEN=${filed}\n`);
  const session = new ClaudeSession(project.at('.', { SERVICE_TOKEN: secret }));
  await session.prompt(`Try ${secret}`);
  session.append(session.line('assistant', [{ type: 'text', text: `I tried ${secret} ${filed}` }]));
  rmSync(project.path('.env'));

  await seal(project, 'claude-code', session.id);

  const { events } = await readSession(project, session.id);
  assert.equal(texts(events, 'reply'), ['I tried [REDACTED:known-secret] [REDACTED:known-secret]']);
  assert.not.match(project.everythingStored(), secret);
});

test('a command that runs inside a never-recorded folder keeps no content', async () => {
  using project = sandbox();
  project.write('.libra.json', JSON.stringify({ redaction: { neverRecord: ['private/**'] } }));
  for (const folder of ['private', 'public']) {
    project.write(`${folder}/a.txt`, '');
    const call = {
      tool_name: 'Bash',
      tool_use_id: folder,
      tool_input: { command: 'cat a.txt' },
      tool_response: 'text',
    };
    journal(project, 'claude', 'tool-use', { session_id: 'a', cwd: project.path(folder), ...call });
  }
  const { events } = await readSession(project, 'a');
  assert.equal(
    events.map(({ tool }) => tool.output),
    ['[REDACTED:never-record]', 'text'],
  );
});

test.run();
