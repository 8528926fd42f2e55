import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { sendHooks } from '../agents/play.ts';
import { enable, faults, machine } from '../setup/support.ts';
import { journal, ofKind, readSession, seal } from '../support/capture.ts';
import { jsonLines, relocated } from '../support/recordings.ts';
import { sandbox } from '../support/sandbox.ts';
import { QwenLog } from './qwen.ts';

const USER = '../home/.qwen/settings.json';

test("a subagent's work is part of its session, though its call has the id of an earlier one", async () => {
  using project = machine();
  await enable(project, ['qwen']);
  const load = (name) => relocated(project, `qwen/${name}.jsonl`);
  const hooks = jsonLines(load('run-basic.hooks') + load('run-resume.hooks'));
  const { session_id: id, transcript_path: path } = hooks[0].payload;
  project.write(path, load('run-resume.transcript'));
  project.write(join(path, '../../subagents', id, 'agent-a.jsonl'), load('run-resume.subagent.transcript'));
  await seal(project, 'qwen', await sendHooks(project, 'qwen', hooks));

  const { summary, events } = await readSession(project, id);
  assert.equal(
    [summary.turns, summary.tool_calls, summary.tokens],
    [2, 5, { input: 560, output: 160, cache_read: 240, cache_write: 0 }],
  );
  const [started, inner] = ofKind(events, 'tool-use').slice(-2);
  assert.equal([inner.subagent, inner.tool.output], [started.tool.subagent, '1 hello.txt']);
});

test('a prompt that the hook cannot vouch for comes from the transcript', async () => {
  using project = sandbox();
  const log = new QwenLog(project).prompt('Typed in Vim mode').reply('Done.').save();
  for (const prompt of ['Typed in Vim mode', '', 'Another hook says to go on'])
    journal(project, 'qwen', 'prompt', { session_id: log.id, cwd: project.dir, transcript_path: log.path, prompt });
  await seal(project, 'qwen', log.id);
  assert.equal(
    ofKind((await readSession(project, log.id)).events, 'prompt').map(({ text }) => text),
    ['Typed in Vim mode'],
  );
});

test("a file from elsewhere is not taken for Claude Code's, and thinking counts as output once", async () => {
  using project = sandbox();
  const counts = { promptTokenCount: 10, candidatesTokenCount: 5, thoughtsTokenCount: 3 };
  const log = new QwenLog(project).prompt('One').reply('Apart.', { ...counts, totalTokenCount: 18 });
  log
    .reply('Included.', { ...counts, totalTokenCount: 15 })
    .system('chat_compression', {})
    .save('../copy.jsonl');
  await importSessions(project.repository, { path: project.path('../copy.jsonl') });
  const { summary, events } = await readSession(project, log.id);
  assert.equal([summary.agent, summary.tokens.output, ofKind(events, 'compaction').length], ['qwen', 13, 1]);
});

test('hooks that are switched off, and a folder that is not trusted, are reported', async () => {
  using project = machine();
  await enable(project, ['qwen']);
  project.write(USER, '// mine\n{"disableAllHooks": true, "security": {"folderTrust": {"enabled": true}}}');
  assert.equal(await faults(project, 'qwen'), ['disabled', 'untrusted']);
  project.write('../home/.qwen/trustedFolders.json', JSON.stringify({ [project.home]: 'TRUST_PARENT' }));
  assert.equal(await faults(project, 'qwen'), ['disabled']);
  project.write(USER, 'not JSON');
  assert.equal(await faults(project, 'qwen'), []);
});

test.run();
