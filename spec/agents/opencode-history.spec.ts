import { appendFileSync, openSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { source } from '../../lib/agents/opencode/transcript.ts';
import { readDatabase } from '../../lib/agents/sqlite/read.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { summaryOf, tallyOf } from '../../lib/model/tally.ts';
import { commitSession } from '../../lib/store/commit.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { journal, ofKind, readSession, seal } from '../support/capture.ts';
import { jsonLines, relocated } from '../support/recordings.ts';
import { sandbox } from '../support/sandbox.ts';
import { textsOf } from '../support/texts.ts';
import { History, TOKENS } from './opencode-history.ts';
import { loadPlugin } from './play.ts';

async function imported(project, id = 'ses_a') {
  assert.equal((await importSessions(project.repository)).failed, []);
  return readSession(project, id);
}

function filesBeside({ path }) {
  const describe = (file) => [file, statSync(file).mtimeMs, statSync(file).isFile() && readFileSync(file, 'base64')];
  const folder = dirname(path);
  return [folder, ...readdirSync(folder).map((name) => join(folder, name))].map(describe);
}

async function read(history, cursor, budget = Infinity) {
  const drafts = [];
  const result = await source.read({ path: history.path, sessionId: 'ses_a', cursor, budget }, (one) =>
    drafts.push(one),
  );
  return { ...result, cursor: JSON.parse(JSON.stringify(result.cursor)), drafts };
}

test('a database is read with its log or without one, and nothing in or beside it changes', async () => {
  using project = sandbox();
  const history = new History(project);
  history.put('credential', { value: 'what logs the user in' });
  history.start('ses_a');
  history.turn('ses_a', 'Only in the log');
  assert.not.match(readFileSync(history.path, 'latin1'), 'Only in the log');

  const inUse = filesBeside(history);
  assert.equal(textsOf(await imported(project), 'prompt'), ['Only in the log']);
  assert.equal(filesBeside(history), inUse);

  history.turn('ses_a', 'In the database');
  history[Symbol.dispose]();
  const closed = filesBeside(history);
  assert.equal(textsOf(await imported(project), 'prompt'), ['Only in the log', 'In the database']);
  assert.equal(filesBeside(history), closed);
  assert.not.match(project.everythingStored(), 'what logs the user in');
});

test("another project's sessions, and those in which nothing was said, are left out", async () => {
  using project = sandbox();
  using history = new History(project);
  history.start('ses_empty');
  history.start('ses_other', { directory: project.home });
  history.turn('ses_other', 'Elsewhere');
  history.start('ses_a', { directory: project.path('src') });
  history.turn('ses_a', 'Here');
  const { imported: count, empty } = await importSessions(project.repository);
  assert.equal([count, empty], [1, 0]);
});

test('a prompt loses only the quotes that the run command put around it', async () => {
  using project = sandbox();
  using history = new History(project);
  history.start('ses_a');
  for (const prompt of ['"Say \\"hi\\" twice"', '"a" or "b"', '"word"']) history.turn('ses_a', prompt);
  assert.equal(textsOf(await imported(project), 'prompt'), ['Say "hi" twice', '"a" or "b"', '"word"']);
});

test('a transaction that is half in the log is read once it is whole', async () => {
  using project = sandbox();
  using history = new History(project);
  history.start('ses_a');
  history.turn('ses_a', 'One');
  history.database.exec('BEGIN');
  history.turn('ses_a', 'Two');
  history.database.exec('COMMIT');
  const log = `${history.path}-wal`;
  const whole = readFileSync(log);

  truncateSync(log, whole.length - 100);
  assert.equal(textsOf(await imported(project), 'prompt'), ['One']);
  writeFileSync(log, whole);
  assert.equal(textsOf(await imported(project), 'prompt'), ['One', 'Two']);
});

test('a database that its writer has locked gives what is committed, and the rest later', async () => {
  using project = sandbox();
  using history = new History(project);
  history.start('ses_a');
  history.turn('ses_a', 'One');
  // With so small a cache, the open transaction's pages are in the log already.
  history.database.exec('PRAGMA cache_size = 1; BEGIN EXCLUSIVE');
  history.turn('ses_a', 'Two', 'A long reply. '.repeat(20_000));

  assert.equal(textsOf(await imported(project), 'prompt'), ['One']);
  history.database.exec('COMMIT');
  assert.equal(textsOf(await imported(project), 'prompt'), ['One', 'Two']);
});

test('a database that cannot be read holds up no hook, and is read later', async () => {
  using project = sandbox();
  const history = new History(project);
  history.start('ses_a');
  const id = history.turn('ses_a', 'One', 'Seen by no hook.');
  history[Symbol.dispose]();
  const whole = readFileSync(history.path);
  truncateSync(history.path, 6000);

  const send = (verb, fields) => journal(project, 'opencode', verb, { sessionID: 'ses_a', ...fields });
  send('prompt', { message: { id }, parts: [{ type: 'text', text: 'One' }] });
  send('stop');
  const said = async () => (await project.json('session', 'show', 'ses_a')).events.flatMap(({ text }) => text ?? []);
  assert.equal(await said(), ['One']);
  assert.match((await importSessions(project.repository)).failed[0].message, 'libra will try it again');

  writeFileSync(history.path, whole);
  assert.equal(await said(), ['One', 'Seen by no hook.']);
});

test('an answer is dropped if the database was written while it was worked out', async () => {
  using project = sandbox();
  const history = new History(project);
  history[Symbol.dispose]();
  const file = openSync(history.path, 'a');
  let attempts = 0;
  const answer = await readDatabase(history.path, () => {
    if (++attempts < 3) appendFileSync(file, Buffer.alloc(4096));
    return attempts;
  });
  assert.is(answer, 3);
});

test('a long session is read in steps, and one more turn costs only that turn', async () => {
  using project = sandbox();
  using history = new History(project);
  history.start('ses_a');
  history.start('ses_child', { parent_id: 'ses_a' });
  history.ask('ses_child', { type: 'text', text: 'A task that is never finished' });
  history.answer('ses_child', [], { time: { created: history.time + 1 } });
  for (let turn = 0; turn < 250; turn++) history.turn('ses_a', `Turn ${turn}`, 'x'.repeat(1000));

  const ids = [];
  let step = { hasMore: true };
  while (step.hasMore) {
    step = await read(history, step.cursor, 50_000);
    assert.ok(step.bytes < 55_000);
    ids.push(...step.drafts.map(({ id }) => id));
  }
  assert.equal(
    ids,
    (await read(history)).drafts.map(({ id }) => id),
  );

  history.turn('ses_a', 'One more');
  const { drafts, bytes } = await read(history, step.cursor);
  assert.equal([drafts.map(({ kind }) => kind), bytes < 1000], [['prompt', 'reply', 'usage'], true]);
});

test('a message that is still being written is read again, and ends up whole', async () => {
  using project = sandbox();
  using history = new History(project);
  history.start('ses_a');
  history.ask('ses_a', { type: 'text', text: 'Run it' });
  const created = (history.time += 1000);
  const message = { id: 'msg_open', sessionID: 'ses_a', role: 'assistant' };
  const call = (state) => ({ type: 'tool', tool: 'bash', state: { input: { command: 'make' }, ...state } });
  history.putMessage({ ...message, time: { created } }, [call({ status: 'running' }), { type: 'text', text: 'It i' }]);
  history.ask('ses_a', { type: 'text', text: 'Typed meanwhile' });
  assert.equal(textsOf(await imported(project), 'reply'), []);

  const parts = [call({ status: 'completed', output: 'made' }), { type: 'text', text: 'It is made.' }];
  history.putMessage({ ...message, time: { created, completed: created + 1500 }, tokens: TOKENS }, parts);
  history.answer('ses_a', [], { error: { name: 'MessageAbortedError' }, tokens: { input: 0 } });
  const session = await imported(project);
  assert.equal(textsOf(session, 'reply'), ['It is made.']);
  assert.equal(
    session.events.flatMap(({ tool, reason }) => tool?.output ?? reason ?? []),
    ['made', 'interrupted'],
  );
  assert.equal([session.summary.turns, ofKind(session.events, 'usage').length], [2, 1]);
});

test('an undo withdraws its turns, a redo brings them back, and the next prompt makes it final', async () => {
  using project = sandbox();
  using history = new History(project);
  const withdrawn = async () => (await imported(project)).turns.map((turn) => turn.withdrawn);
  history.start('ses_a');
  const [, second, third] = ['One', 'Two', 'Three'].map((prompt) => history.turn('ses_a', prompt));

  history.change('ses_a', 'revert', JSON.stringify({ messageID: second }));
  assert.equal(await withdrawn(), [false, true, true]);
  history.change('ses_a', 'revert', JSON.stringify({ messageID: third }));
  assert.equal(await withdrawn(), [false, false, true]);
  history.change('ses_a', 'revert', null);
  assert.equal(await withdrawn(), [false, false, false]);

  history.database.run('DELETE FROM message WHERE id >= ?', [second]);
  history.turn('ses_a', 'Four');
  assert.equal(await withdrawn(), [false, true, true, false]);
});

test("a compaction is no turn, even if it repeats the prompt, and 0.1.0's record of it is not doubled", async () => {
  using project = sandbox();
  using history = new History(project);
  history.start('ses_a', { title: 'A name' });
  history.ask('ses_a', { type: 'text', text: 'Read @.env' }, { type: 'text', synthetic: true, text: 'its content' });
  const parentID = history.ask('ses_a', { type: 'compaction', auto: true, overflow: true });
  history.answer('ses_a', [{ type: 'text', text: 'So far' }], { summary: true, parentID });
  history.turn('ses_a', 'Read @.env');

  const old = {
    v: 1,
    session_id: 'ses_a',
    agent: 'opencode',
    source: 'hook',
    at: new Date(history.time).toISOString(),
  };
  const records = [
    { ...old, id: 'hook:1', kind: 'compaction' },
    { ...old, id: 'hook:2', kind: 'title', text: 'A name', reason: 'agent', provisional: true },
  ];
  using store = new TraceStore(project.repository);
  const summary = summaryOf({ agent: 'opencode', id: 'ses_a' }, 1, tallyOf(records));
  await commitSession(store, { summary, records, parents: [], segments: [] });

  const { events } = await imported(project);
  assert.equal(
    events.flatMap(({ kind, text = '' }) => (kind === 'usage' ? [] : `${kind} ${text}`)),
    ['prompt Read @.env', 'compaction ', 'notice So far', 'reply Done.', 'title A name'],
  );
});

test('a fork has only its own turns, even if a plugin recorded its copies', async () => {
  using project = sandbox();
  using history = new History(project);
  history.start('ses_a');
  const time = { created: (history.time += 1000), completed: history.time };
  const parts = [{ id: 'prt_copy', type: 'text', text: 'Copied.' }];
  history.putMessage({ id: 'msg_1', sessionID: 'ses_a', role: 'assistant', time, tokens: TOKENS }, []);
  history.start('ses_fork');
  const message = { id: 'msg_copy', sessionID: 'ses_fork', role: 'assistant', time, tokens: TOKENS };
  history.putMessage(message, parts);
  const withoutHistory = { dir: project.dir, env: { ...project.env, XDG_DATA_HOME: project.root } };
  journal(withoutHistory, 'opencode', 'tool-use', {
    sessionID: 'ses_fork',
    message,
    parts,
  });
  await seal(project, 'opencode', 'ses_fork');
  assert.equal(textsOf(await readSession(project, 'ses_fork'), 'reply'), ['Copied.']);
  history.turn('ses_fork', 'Its own', 'Its own.');

  const fork = await imported(project, 'ses_fork');
  assert.equal([textsOf(fork, 'reply'), fork.summary.tokens.output, fork.summary.origin], [['Its own.'], 20, 'ses_a']);
});

test('what version 2 has migrated is read once, and its own turns follow', async () => {
  using project = sandbox();
  using history = new History(project);
  history.start('ses_a');
  history.turn('ses_a', 'In version 1', 'One.');
  const put = (id, time_created, type, data) =>
    history.put('session_message', { id, session_id: 'ses_a', time_created, time_updated: time_created, type, data });
  history.database.exec('INSERT INTO session_v2 SELECT * FROM session');
  const { time } = history;
  put(`msg_${time}`, time, 'assistant', { content: [{ type: 'text', text: 'One.' }], tokens: TOKENS });
  put('msg_new', time + 1000, 'user', { text: 'In version 2' });
  put('msg_shell', time + 2000, 'shell', { command: 'cat .env', output: { output: 'A=private text' }, exit: 0 });
  put('msg_sum', time + 3000, 'compaction', { status: 'completed', summary: 'So far', tokens: TOKENS });
  put('msg_open', time + 4000, 'assistant', { content: [] });
  history.put('session_part', { message_id: 'msg_open', ordinal: 0, data: { type: 'text', text: 'Two.' } });
  put('msg_idle', time + 5000, 'idle', { outcome: 'interrupted' });

  const session = await imported(project);
  assert.equal(
    ['prompt', 'reply', 'notice'].map((kind) => textsOf(session, kind)),
    [
      ['In version 1', 'In version 2'],
      ['One.', 'Two.'],
      ['! cat .env', 'So far'],
    ],
  );
  assert.equal([session.summary.tokens.output, session.events.at(-1).reason], [40, 'interrupted']);
  assert.not.match(project.everythingStored(), 'private text');
});

test("version 2's plugin and its database tell the same story, and a fork counts only its own", async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'opencode');
  const load = (kind) => jsonLines(relocated(project, `opencode/run-version-2.${kind}.jsonl`));
  const rows = load('rows');
  const [root, , fork] = rows.map(({ row }) => row.id);
  const { default: plugin } = await loadPlugin(project, '.opencode/plugins/libra.js');
  let onPrompt, finish;
  const played = new Promise((resolve) => (finish = resolve));
  const close = await plugin.setup({
    location: { directory: project.dir },
    session: {
      hook: (_, handler) => (onPrompt = handler),
      get: ({ sessionID }) => ({ parentID: rows.find(({ row }) => row.id === sessionID).row.parent_id }),
    },
    event: {
      async *subscribe() {
        for (const { event, payload } of load('hooks'))
          if (event === 'prompt') await onPrompt(payload);
          else yield payload;
        finish();
      },
    },
  });
  await played;
  await close();
  await seal(project, 'opencode', root);

  const storyOf = ({ events }) =>
    events
      .filter(({ kind }) => ['prompt', 'notice', 'reply', 'tool-use', 'usage'].includes(kind))
      .map(({ id, subagent, text, tool, files, tokens }) => ({ id, subagent, text, tool, files, tokens }))
      .sort((a, b) => a.id.localeCompare(b.id));
  const live = await readSession(project, root);
  assert.equal(
    ofKind(live.events, 'tool-use').map(({ tool, subagent }) => [
      tool.name,
      Boolean(subagent),
      tool.failed,
      tool.output,
    ]),
    [
      ['write', false, undefined, 'Created file successfully: a.txt'],
      ['shell', false, true, 'oops\n\nExited with code 3'],
      ['subagent', false, undefined, 'sub done'],
      ['shell', true, undefined, 'a.txt\n'],
      ['read', false, true, 'File not found: nope'],
    ],
  );

  using history = new History(project);
  for (const { table, row } of rows) history.put(table, row);
  assert.equal(storyOf(await imported(project, root)), storyOf(live));
  const { summary } = await readSession(project, fork);
  assert.equal([summary.origin, summary.turns, summary.tokens.output], [root, 1, 20]);
  assert.is((await project.json('stats')).totals.model_calls, 8);
});

test('exported sessions are imported from a folder, each under the program that made it', async () => {
  using project = sandbox();
  for (const program of ['opencode', 'kilo'])
    project.write(`saved/${program}/a.json`, relocated(project, `${program}/run-basic.export.json`));
  project.write('saved/package.json', '{}');
  const line = (_role, _ts, part) => JSON.stringify({ ...part, _role, _ts, _cwd: project.dir });
  const dump = [
    line('user', 1_780_000_000_000, { type: 'text', text: 'From a dump' }),
    line('assistant', 1_780_000_001_000, { type: 'step-finish', tokens: TOKENS }),
  ];
  project.write('saved/parts.jsonl', `${dump.join('\n')}\n`);

  assert.equal((await importSessions(project.repository, { path: project.path('saved') })).failed, []);
  const { sessions } = await project.json('session', 'list');
  assert.equal(
    sessions.map(({ agent, title, tool_calls, tokens }) => [agent, title, tool_calls, tokens.output]),
    [
      ['kilo', 'Add a greeting file', 3, 80],
      ['opencode', 'Mock summary', 3, 80],
      ['opencode', 'From a dump', 0, 20],
    ],
  );
});

test('rows of any shape are read or skipped, and the turn after them is whole', async () => {
  using project = sandbox();
  using history = new History(project);
  const words = fc.constantFrom('user', 'assistant', 'tool', 'text', 'shell', 'compaction', 'idle', 'completed');
  const key = fc.constantFrom(...'role type text time state content tokens error input output files model'.split(' '));
  const shapes = fc.sample(fc.object({ key, values: [words, fc.integer(), fc.constant(null)] }), {
    seed: 1,
    numRuns: 300,
  });
  history.start('ses_a');
  history.database.exec('INSERT INTO session_v2 SELECT * FROM session');
  const deep = `{"content":[{"type":"tool","state":{"content":${'['.repeat(50_000)}${']'.repeat(50_000)}}}]}`;
  for (const [index, data] of [...shapes, '{"torn', deep].entries()) {
    const row = (time_created) => ({
      id: `msg_${time_created}`,
      session_id: 'ses_a',
      time_created,
      time_updated: 0,
      data,
    });
    history.put('session_message', { ...row(++history.time), type: ['user', 'assistant', 'shell'][index % 3] });
    history.put('message', row(++history.time));
    history.put('part', { id: `prt_${index}`, message_id: `msg_${history.time}`, data: shapes.at(-index % 300) });
  }
  history.turn('ses_a', 'Still read', 'Still answered.');

  const { failed, skipped_lines } = await importSessions(project.repository);
  assert.equal([failed, skipped_lines > 0], [[], true]);
  assert.is(textsOf(await readSession(project, 'ses_a'), 'reply').at(-1), 'Still answered.');
});

test('doctor notices a session that ran while the plugin did not, whatever the reason', async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'opencode');
  using history = new History(project);
  history.time = Date.now();
  history.start('ses_unseen');
  history.turn('ses_unseen', 'Seen by no plugin');
  assert.match((await project.libra(['doctor'])).stdout, /ran here unrecorded/);
});

test('doctor names a plugin that version 2 does not load, and mends it', async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'opencode');
  const path = '.opencode/plugins/libra.js';
  const current = project.read(path);
  project.write(path, current.replace(/export default.*/, ''));
  assert.match((await project.libra(['doctor'])).stdout, 'OpenCode 2 does not load it');
  await project.libra(['doctor', '--repair']);
  assert.is(project.read(path), current);
});

test.run();
