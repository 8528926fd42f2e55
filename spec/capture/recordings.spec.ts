import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { journal, ofKind, optIn, readSession, seal } from '../support/capture.ts';
import { recordedRun, relocated, verbOf } from '../support/recordings.ts';
import { PROJECT, sandbox } from '../support/sandbox.ts';

const RUNS = [
  {
    name: 'claude-code/run-headless',
    child: 'claude-code/run-headless.subagent.transcript.jsonl',
    prompts: ['Create notes.txt and check it', 'Say hi', 'Say hi'],
    replies: ['I will write the file.', 'Counting.', 'Two words.', 'notes.txt is ready.', 'Hi.', 'Hi.'],
    tools: ['Write', 'Read', 'Edit', 'Bash', 'Bash failed', 'mcp__demo__echo', 'Agent', 'Bash in a subagent'],
    tokens: { input: 1167, output: 550, cache_read: 3300, cache_write: 220 },
    others: { compaction: 1 },
  },
  {
    name: 'claude-code/run-interactive',
    prompts: ['Go on', 'Go on', 'Go on', 'Hang', 'Hang', 'queued text'],
    replies: ['FINALTEXT', 'FINALTEXT', 'FINALTEXT', 'Done.', 'Done.'],
    tools: ['Bash', 'Bash', 'Bash', 'Bash failed', 'Bash'],
    others: { stop: 6 },
  },
  {
    name: 'codex/run-basic',
    prompts: ['Add a greeting module', 'Rename it and drop the README'],
    replies: ['Added src/greet.js and updated the README.', 'Renamed the module and removed the README.'],
    tools: ['Bash', 'Bash failed', 'apply_patch', 'apply_patch', 'apply_patch failed', 'apply_patch'],
    tokens: { input: 7200, output: 400, cache_read: 3200, cache_write: 0 },
  },
  {
    name: 'codex/run-subagent',
    child: 'codex/run-subagent.child.transcript.jsonl',
    prompts: ['Write main.txt and delegate sub.txt'],
    replies: ['Wrote sub.txt.', 'Both files are written.'],
    tools: ['apply_patch', 'spawn_agent', 'wait_agent', 'Bash in a subagent'],
    tokens: { input: 5700, output: 300, cache_read: 2400, cache_write: 0 },
  },
];

const describeCall = ({ tool, subagent }) =>
  `${tool.name}${tool.failed ? ' failed' : ''}${subagent ? ' in a subagent' : ''}`;

/** Hooks and transcript may meet in any order, and must make the same session. */
const SCHEDULES = {
  'sealed once at the end': async (play, sealNow, payloads) => {
    payloads.forEach(play);
    await sealNow();
  },
  'sealed after each hook': async (play, sealNow, payloads) => {
    for (const payload of payloads) {
      play(payload);
      await sealNow();
    }
  },
  'with the transcripts read last': async (play, sealNow, payloads) => {
    payloads.forEach(play);
    await sealNow({ journalOnly: true });
    await sealNow();
  },
  'imported before its hooks are played': async (play, sealNow, payloads) => {
    await sealNow({ transcripts: payloads.flatMap((p) => [p.transcript_path, p.agent_transcript_path ?? []].flat()) });
    payloads.forEach(play);
    await sealNow();
  },
};

for (const run of RUNS) {
  for (const [schedule, follow] of Object.entries(SCHEDULES)) {
    test(`${run.name}, ${schedule}, holds each thing once`, async () => {
      using project = sandbox();
      const [agent] = run.name.split('/');
      optIn(project, agent);
      const recorded = recordedRun(project, run.name, run.child);
      const id = recorded[0].session_id;
      const payloads = recorded.filter(({ session_id }) => session_id === id);
      const sealNow = (options) => seal(project, agent, id, options);

      await follow((payload) => journal(project, agent, verbOf(payload), payload), sealNow, payloads);

      const { summary, events } = await readSession(project, id);
      assert.equal(
        ofKind(events, 'prompt').map(({ text }) => text),
        run.prompts,
      );
      assert.equal(
        ofKind(events, 'reply').map(({ text }) => text),
        run.replies,
      );
      assert.equal(ofKind(events, 'tool-use').map(describeCall), run.tools);
      assert.equal([summary.turns, summary.tool_calls, summary.state], [run.prompts.length, run.tools.length, 'ended']);
      if (run.tokens) assert.equal(summary.tokens, run.tokens);
      if (run.others?.compaction) assert.is(ofKind(events, 'compaction').length, run.others.compaction);
      if (run.others?.stop) assert.is(ofKind(events, 'stop').length, run.others.stop);
      assert.is((await sealNow()).records, 0);
    });
  }
}

for (const agent of ['claude-code', 'codex']) {
  test(`every recorded ${agent} payload is accepted`, () => {
    using project = sandbox();
    optIn(project, agent);
    const names = readdirSync(join(PROJECT, 'fixtures', agent, 'payloads'));
    assert.ok(names.length > 30);
    for (const name of names) {
      const payload = JSON.parse(relocated(project, `${agent}/payloads/${name}`));
      assert.is(journal(project, agent, verbOf(payload), payload).session_id, payload.session_id, name);
    }
  });
}

test.run();
