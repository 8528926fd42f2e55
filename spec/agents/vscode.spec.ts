import { rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { journal, readSession, seal } from '../support/capture.ts';
import { jsonLines, relocated } from '../support/recordings.ts';
import { sandbox } from '../support/sandbox.ts';
import { filesOf, ID, play } from './cases/vscode.ts';

const STORY = [
  'Add a greeting file',
  'Writing the file.',
  'create_file',
  'run_in_terminal',
  'run_in_terminal',
  'Added hello.txt.',
];

const recording = (project, kind) => jsonLines(relocated(project, `vscode/run-basic.${kind}.jsonl`));
const save = (project, path, lines) => project.write(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));

/** A transcript of these `[type, data]`, a day after the recording. */
const transcriptOf = (project, ...events) => [
  recording(project, 'transcript')[0],
  ...events.map(([type, data], index) => ({
    type,
    data,
    id: `later${index}`,
    timestamp: `2026-10-03T09:00:${10 + index}.000Z`,
  })),
];

async function storyOf(project) {
  const { events } = await readSession(project, ID);
  return events
    .filter(({ kind }) => ['prompt', 'reply', 'tool-use', 'notice'].includes(kind))
    .map(({ text, tool, subagent, withdrawn }) => (withdrawn ? '-' : subagent ? '>' : '') + (text ?? tool.name));
}

test('a turn is whole before the editor has saved its history, which then adds the model, tokens and title', async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'vscode');
  await play(project);
  rmSync(filesOf(project).chat);
  await seal(project, 'vscode', ID);
  assert.equal(await storyOf(project), STORY);

  save(project, filesOf(project).chat, recording(project, 'chat'));
  await seal(project, 'vscode', ID);
  const { model, tokens, title } = (await readSession(project, ID)).summary;
  assert.equal([await storyOf(project), model, tokens.output, title], [STORY, 'gpt-4.1', 80, 'Greeting file']);
});

test('a chat from before `enable` is imported, and is not doubled when a transcript starts with a copy of it', async () => {
  using project = sandbox();
  const { chat, transcript } = filesOf(project);
  save(project, chat, recording(project, 'chat'));
  await importSessions(project.repository);
  assert.equal(await storyOf(project), STORY);

  const turn = (prompt, turnId, reply) => [
    ['user.message', { content: prompt }],
    ['assistant.turn_start', { turnId }],
    ['assistant.message', { content: reply }],
  ];
  save(
    project,
    transcript,
    transcriptOf(project, ...turn('Copied', '0.0', 'Copied.'), ...turn('Thanks', '0', 'Welcome.')),
  );
  await importSessions(project.repository);
  assert.equal(await storyOf(project), [...STORY, 'Thanks', 'Welcome.']);
});

test('a request that is edited and sent again is withdrawn', async () => {
  using project = sandbox();
  const again = { requestId: 'request_2', timestamp: Date.parse('2026-10-03'), message: { text: 'Add two' } };
  save(project, filesOf(project).chat, [...recording(project, 'chat'), { kind: 2, k: ['requests'], i: 0, v: [again] }]);
  await importSessions(project.repository);
  assert.equal(await storyOf(project), [...STORY.map((step) => `-${step}`), 'Add two']);
});

test('a chat of an older version, which is one document, is imported, and one with no request is not', async () => {
  using project = sandbox();
  const [snapshot, push, , , { v: result }] = recording(project, 'chat');
  const { chat } = filesOf(project);
  project.write(
    chat.slice(0, -1),
    JSON.stringify({ ...snapshot.v, requests: [{ ...push.v[0], result }] }, undefined, 2),
  );
  save(project, chat.replace(ID, 'empty'), [snapshot]);
  const { imported, failed } = await project.json('import');
  assert.equal([imported, failed, await storyOf(project)], [1, [], STORY]);
});

test("a subagent's task is no turn, though the prompt hook fires for it", async () => {
  using project = sandbox();
  const { transcript } = filesOf(project);
  const lines = transcriptOf(
    project,
    ['user.message', { content: 'Count them' }],
    ['tool.execution_start', { toolCallId: 'a', toolName: 'runSubagent', arguments: { prompt: 'Count' } }],
    ['user.message', { content: 'Count' }],
    ['assistant.message', { content: 'Three.' }],
    ['tool.execution_complete', { toolCallId: 'a', success: true }],
    ['assistant.message', { content: 'There are three.' }],
  );
  for (const { data, timestamp } of [lines[1], lines[3]]) {
    save(
      project,
      transcript,
      lines.filter((line) => line.timestamp <= timestamp),
    );
    journal(project, 'vscode', 'prompt', {
      session_id: ID,
      transcript_path: transcript,
      timestamp,
      prompt: data.content,
    });
    await seal(project, 'vscode', ID);
  }
  save(project, transcript, lines);
  await seal(project, 'vscode', ID);
  assert.equal(await storyOf(project), ['Count them', 'runSubagent', '>Count', '>Three.', 'There are three.']);
});

test.run();
