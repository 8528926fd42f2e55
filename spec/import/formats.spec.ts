import { appendFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { ofKind, readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { claudePath, claudeRecords, importText, jsonl, keepClaudeSession, storedIds } from './support.ts';

const texts = (events, kind) => ofKind(events, kind).map(({ text }) => text);
const said = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
const PATCH = '*** Begin Patch\n*** Add File: a.txt\n+a\n*** End Patch';
const THREAD = '0198c2f1-0000-7000-8000-000000000001';

const codexItems = (cwd) => [
  said('user', `<environment_context>\n  <cwd>${cwd}</cwd>\n</environment_context>`),
  said('user', 'Add a file'),
  {
    type: 'function_call',
    name: 'shell',
    call_id: 'c1',
    arguments: JSON.stringify({ command: ['apply_patch', PATCH], workdir: `${cwd}/src` }),
  },
  { type: 'function_call_output', call_id: 'c1', output: '{"output":"Success","metadata":{"exit_code":0}}' },
  said('assistant', 'Added.'),
];
const wrapped = (type, payload) => ({ timestamp: '2025-10-01T09:00:00.000Z', type, payload });

test('a Codex rollout from before the envelope is found, and keeps its date', async () => {
  using project = sandbox();
  const header = { id: THREAD, timestamp: '2025-08-20T13:20:47.060Z', instructions: null, git: { branch: 'old' } };
  const rollout = jsonl([header, { record_type: 'state' }, ...codexItems(project.dir)]);
  project.write(`${project.home}/.codex/sessions/2025/08/20/rollout-${THREAD}.jsonl`, rollout);

  await importSessions(project.repository);

  const { summary, events } = await readSession(project, THREAD);
  assert.equal(
    events.map(({ kind, text, tool, files }) => [kind, text ?? tool.output, files]),
    [
      ['prompt', 'Add a file', undefined],
      ['tool-use', 'Success', ['src/a.txt']],
      ['reply', 'Added.', undefined],
    ],
  );
  assert.equal([summary.last_event_at, summary.branches], [header.timestamp, ['old']]);
});

const usage = (input_tokens, cached_input_tokens, output_tokens) => ({
  input_tokens,
  cached_input_tokens,
  output_tokens,
});
const [FIRST, SECOND, BOTH] = [usage(100, 40, 7), usage(150, 100, 3), usage(250, 140, 10)];
const COUNTS = {
  'both figures, repeated': [FIRST, FIRST, BOTH].map((total) => ({
    info: { total_token_usage: total, last_token_usage: total === BOTH ? SECOND : FIRST },
  })),
  'totals alone': [{ info: null }, { info: { total_token_usage: FIRST } }, { info: { total_token_usage: BOTH } }],
  'no info': [FIRST, SECOND],
};

for (const [form, counts] of Object.entries(COUNTS)) {
  test(`a rollout of only response items and token counts with ${form}`, async () => {
    using project = sandbox();
    const records = [
      ...codexItems('/old/project').map((item) => wrapped('response_item', item)),
      ...counts.map((count) => wrapped('event_msg', { type: 'token_count', ...count })),
    ];

    const { summary } = await importText(project, THREAD, jsonl(records), `rollout-2025-10-01-${THREAD}.jsonl`);

    assert.equal([summary.turns, summary.tool_calls], [1, 1]);
    assert.equal(summary.tokens, { input: 110, output: 10, cache_read: 140, cache_write: 0 });
  });
}

test("Claude Code's subagents join their session from each place where they have been kept", async () => {
  using project = sandbox();
  const say = claudeRecords('main', project.dir);
  const aside = (agentId) => [
    say.prompt('Look around', { isSidechain: true, agentId }),
    say.reply(`from ${agentId ?? 'inline'}`, { isSidechain: true, agentId }),
  ];
  const nested = { type: 'agent_progress', agentId: 'nested', message: say.reply('from nested') };
  const progress = { ...say.prompt(''), type: 'progress', message: undefined, data: nested };
  keepClaudeSession(project, 'main', { build: () => [say.prompt('Go'), ...aside(undefined), progress] });
  project.write(claudePath(project, project.dir, 'agent-beside'), jsonl(aside('beside')));
  project.write(claudePath(project, project.dir, 'main/subagents/agent-folder'), jsonl(aside('folder')));
  project.write(claudePath(project, project.dir, 'main/subagents/workflows/w/agent-flow'), jsonl(aside('flow')));

  await importSessions(project.repository);

  const { summary, events } = await readSession(project, 'main');
  assert.equal(storedIds(project), ['main']);
  assert.equal(
    texts(events, 'reply').sort(),
    ['beside', 'flow', 'folder', 'inline', 'nested'].map((place) => `from ${place}`),
  );
  assert.ok(ofKind(events, 'reply').every(({ subagent }) => subagent));
  assert.equal([summary.turns, summary.tokens.output], [1, 25]);
});

test('what a fork says never lands in its origin, even if it was imported while still a copy', async () => {
  using project = sandbox();
  const origin = keepClaudeSession(project, 'origin');
  const fork = claudePath(project, project.dir, 'fork');
  project.write(fork, project.read(origin));
  await importSessions(project.repository);

  appendFileSync(fork, jsonl([claudeRecords('fork', project.dir, '2026-03-02').prompt('Try another way')]));
  appendFileSync(origin, jsonl([claudeRecords('origin', project.dir, '2026-03-02').prompt('Carry on')]));
  await importSessions(project.repository);

  assert.equal(texts((await readSession(project, 'origin')).events, 'prompt'), ['Work on origin', 'Carry on']);
  assert.equal(texts((await readSession(project, 'fork')).events, 'prompt'), ['Work on origin', 'Try another way']);
});

test("an edit's copy of the whole file is passed over, and an input that looks like one is not", async () => {
  using project = sandbox();
  const edit = { originalFile: 'a line\n'.repeat(1000), structuredPatch: [] };
  const [call, result] = claudeRecords('s', '/old/project').tool('mcp__diff', edit);

  const { events } = await importText(project, 's', jsonl([call, { ...result, toolUseResult: edit }]));

  const [{ tool }] = ofKind(events, 'tool-use');
  assert.equal([tool.input, tool.output], [edit, 'File updated.']);
});

const SAVED = {
  'a byte order mark and CRLF': [(lines) => `\ufeff${lines.join('\r\n\r\n')}`, 0],
  'a torn line': [([a, b, c]) => `${a}\n${a.slice(0, 50)}\n${b}\n${c}\n`, 1],
  'a record glued to a torn one': [([a, b, c]) => `${a}\n${a.slice(0, 50)}${b}\n${c}\n`, 1],
  'the zeros that a crash leaves': [([a, b, c]) => `${a}\n\0\0\0${b}\n${c}\n`, 1],
  'half a last line': [([a, b, c]) => `${a}\n${b}\n${c}\n${a.slice(0, 50)}`, 0],
};

for (const [name, [save, skipped]] of Object.entries(SAVED)) {
  test(`a transcript with ${name} loses no whole record`, async () => {
    using project = sandbox();
    const say = claudeRecords('s', '/old/project');
    const lines = ['één', 'two', 'three'].map((text) => JSON.stringify(say.prompt(text)));

    const { result, events } = await importText(project, 's', save(lines));

    assert.equal(texts(events, 'prompt'), ['één', 'two', 'three']);
    assert.is(result.skipped_lines, skipped);
  });
}

const importRollout = (project, records) =>
  importText(project, THREAD, jsonl([wrapped('session_meta', { id: THREAD, cwd: project.dir }), ...records]));

test("a review's prompt is one turn, and a message that a person sends twice is two", async () => {
  using project = sandbox();
  const event = (type, message) => wrapped('event_msg', { type, message });
  const twice = (text) => [event('user_message', text), event('user_message', text)];
  const review = [event('entered_review_mode'), ...twice('Review it'), event('exited_review_mode')];
  const { events } = await importRollout(project, [...review, ...twice('Go on')]);
  assert.equal(texts(events, 'prompt'), ['Review it', 'Go on', 'Go on']);
});

test('an older code-mode script names its commands, and one that shows a credential file is guarded', async () => {
  using project = sandbox();
  const script =
    'await tools.exec_command({"cmd":"echo \\"a\\""}); text(await tools.exec_command({ cmd: `cat .env` }))';
  const call = (call_id, input, output) => [
    wrapped('response_item', { type: 'custom_tool_call', name: 'exec', call_id, input }),
    wrapped('response_item', { type: 'custom_tool_call_output', call_id, output }),
  ];
  const plain = script.replace('.env', 'notes');
  const { events } = await importRollout(project, [
    ...call('a', plain, 'HOST=inner'),
    ...call('b', script, 'HOST=inner'),
  ]);
  const [shown, guarded] = ofKind(events, 'tool-use').map(({ tool }) => tool);
  assert.equal(shown.input, { command: 'echo "a"\ncat notes', script: plain });
  assert.equal([shown.output, guarded.output], ['HOST=inner', 'HOST=[REDACTED:credential-file]']);
});

test('a failed script keeps its error, and does not repeat what its commands showed', async () => {
  using project = sandbox();
  const output = 'Script failed\nWall time 0.1 seconds\nOutput:\n\nHOST=inner\n\nScript error:\nReferenceError: nope';
  const rollout = jsonl([
    wrapped('session_meta', { id: THREAD, cwd: project.dir, history_mode: 'paginated' }),
    wrapped('response_item', { type: 'custom_tool_call', name: 'exec', call_id: 'a', input: 'nope()' }),
    wrapped('response_item', { type: 'custom_tool_call_output', call_id: 'a', output }),
  ]);
  const [{ tool }] = (await importText(project, THREAD, rollout)).events;
  assert.equal([tool.failed, tool.output], [true, 'Script failed\nScript error:\nReferenceError: nope']);
});

test('an impossible count of tokens counts as none, and leaves the session readable', async () => {
  using project = sandbox();
  const say = claudeRecords('odd', project.dir);
  const reply = say.reply('Done.');
  reply.message.usage = { input_tokens: -5, output_tokens: 2, cache_read_input_tokens: 1e308 };
  const { summary, problems } = await importText(project, 'odd', jsonl([say.prompt('Go'), reply]));
  assert.equal([summary.tokens, problems], [{ input: 0, output: 2, cache_read: 0, cache_write: 0 }, []]);
});

test('a Claude Code transcript whose records have no uuid is read', async () => {
  using project = sandbox();
  const callIds = new Set();
  for (const id of ['one', 'two']) {
    const say = claudeRecords(id, project.dir);
    const records = [say.prompt('Go', { uuid: undefined }), say.reply('Done.', { uuid: undefined })];
    delete records[1].message.id;
    const { summary, events } = await importText(project, id, jsonl(records), 'transcript.jsonl');
    assert.equal([summary.turns, summary.tokens.output], [1, 5]);
    callIds.add(ofKind(events, 'usage')[0].id);
  }
  assert.is(callIds.size, 2, 'totals would count the two calls as one');
});

test.run();
