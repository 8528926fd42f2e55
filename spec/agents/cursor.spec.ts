import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { slugOf } from '../../lib/agents/cursor/workspace.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { journal, ofKind, readSession, seal } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { play } from './cases/cursor.ts';

const said = (role, ...content) => ({ role, message: { content } });
const text = (text) => ({ type: 'text', text });
const turnOf = (time, prompt, reply) => [
  said(
    'user',
    text(`<timestamp>Friday, Oct 2, 2026, ${time} AM (UTC+5:30)</timestamp>\n<user_query>\n${prompt}\n</user_query>`),
  ),
  said('assistant', { type: 'tool_use', name: 'Shell', input: { command: 'npm test', description: 'Test' } }),
  said('assistant', text(reply)),
];

/** Writes a transcript as Cursor does, with the end of its last turn only. */
function save(project, turns, dir = project.dir) {
  const path = `${project.home}/.cursor/projects/${slugOf(dir)}/agent-transcripts/one/one.jsonl`;
  const lines = [...turns.flat(), { type: 'turn_ended', status: 'success' }];
  project.write(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return path;
}

const storyOf = ({ events }) =>
  events.filter(({ kind }) => kind !== 'usage').map(({ kind, text, tool }) => text ?? tool?.output ?? kind);

test('a call is one event, with the input of the transcript and the result and time of the hook', async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'cursor');
  const id = await play(project);
  await seal(project, 'cursor', id);
  const { events } = await readSession(project, id);

  const [, edit, shown] = ofKind(events, 'tool-use');
  assert.equal([edit.tool.name, edit.tool.input.old_string, shown.tool.output], ['StrReplace', 'hello\n', 'hello\n']);
  assert.equal(
    ofKind(events, 'reply').map(({ text }) => text),
    ['Writing the file.', 'Added hello.txt.'],
  );
  assert.ok(events.every(({ at }, index) => at >= (events[index - 1] ?? ofKind(events, 'session-start')[0]).at));
});

test('hooks that begin in the middle of a session add to the new turn only', async () => {
  using project = sandbox();
  const turns = [turnOf('9:05', 'First', 'One.')];
  const common = {
    conversation_id: 'one',
    generation_id: 'g',
    workspace_roots: [project.dir],
    transcript_path: save(project, turns),
  };
  const send = (verb, fields) => journal(project, 'cursor', verb, { ...common, ...fields });
  send('prompt', { prompt: 'Second' });
  await seal(project, 'cursor', 'one');
  send('tool-use', {
    tool_name: 'Shell',
    tool_input: { command: 'npm test' },
    tool_output: '{"output":"ok","exitCode":0}',
  });
  send('stop', { status: 'completed' });
  save(project, [...turns, turnOf('9:05', 'Second', 'Two.')]);
  await seal(project, 'cursor', 'one');

  assert.equal(storyOf(await readSession(project, 'one')), [
    'First',
    'tool-use',
    'One.',
    'Second',
    'ok',
    'Two.',
    'stop',
  ]);
});

test("a first prompt is one turn, though the session's start falls between the runs of its two hooks", async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'cursor', '--agent', 'claude-code');
  const common = { conversation_id: 'one', cursor_version: '3', workspace_roots: [project.dir] };
  const prompt = { ...common, generation_id: 'g', prompt: 'First' };
  const after = (ms) => new Date(Date.parse('2026-10-02T03:35:10Z') + ms).toISOString();
  journal(project, 'cursor', 'prompt', prompt, after(0));
  journal(project, 'cursor', 'session-start', common, after(10));
  journal(project, 'claude-code', 'prompt', prompt, after(20));
  await seal(project, 'cursor', 'one', { transcripts: [save(project, [turnOf('9:05', 'First', 'One.')])] });

  assert.is(ofKind((await readSession(project, 'one')).events, 'prompt').length, 1);
});

test('a transcript that loses its earlier turns, or has its last one replaced, keeps each once', async () => {
  using project = sandbox();
  const [first, second] = [turnOf('9:05', 'First', 'One.'), turnOf('9:06', 'Second', 'Two.')];
  for (const turns of [[first], [first, second], [second], [turnOf('9:08', 'Other', 'Three.')]]) {
    save(project, turns);
    await importSessions(project.repository);
  }
  const session = await readSession(project, 'one');
  assert.equal(storyOf(session).join(' '), 'First tool-use One. Second tool-use Two. Other tool-use Three.');
  assert.is(session.summary.started_at, '2026-10-02T03:35:00.000Z');
});

test("import takes a subfolder's sessions, and not those of a neighbour with a longer name", async () => {
  using project = sandbox();
  project.write('../project-old/a.txt', '');
  project.write('apps/web/a.txt', '');
  save(project, [turnOf('9:05', 'Elsewhere', 'No.')], `${project.dir}-old`);
  save(project, [turnOf('9:05', 'Here', 'Yes.')], project.path('apps/web'));
  await importSessions(project.repository);

  assert.equal(storyOf(await readSession(project, 'one')), ['Here', 'tool-use', 'Yes.']);
});

test('a transcript from another machine has its files placed by the name of its folder', async () => {
  using project = sandbox();
  const write = { type: 'tool_use', name: 'Write', input: { path: '/Users/dev/my-app/src/a.ts', contents: 'a\n' } };
  const path = save(project, [turnOf('9:05', 'Write it', 'Done.'), [said('assistant', write)]], '/Users/dev/my-app');
  await importSessions(project.repository, { path });

  const { files, tool } = (await readSession(project, 'one')).events.at(-1);
  assert.equal([files, tool.input.contents], [['src/a.ts'], 'a\n']);
});

test('with no transcript, the reply comes from its hook', async () => {
  using project = sandbox();
  const payload = {
    conversation_id: 'one',
    hook_event_name: 'afterAgentResponse',
    transcript_path: null,
    text: 'Done.',
  };
  journal(project, 'cursor', 'stop', payload);
  assert.equal(storyOf(await readSession(project, 'one')), ['Done.']);
});

test.run();
