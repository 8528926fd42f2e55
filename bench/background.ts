// What the detached process does after a hook: a snapshot of a large work tree, and a seal of a long session.
import { appendFileSync, mkdirSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { listPending } from '../lib/snapshots/pending.ts';
import { listJournal } from '../lib/store/journal-reader.ts';
import { sealersDone } from '../spec/faults/support.ts';
import { timeHooks } from './hooks.ts';
import { benchProject, heading, median, printRow, time } from './measure.ts';
import { writeSession } from './workload.ts';

const FILES = 50_000;
const ROUNDS = 9;

/** The time from a hook's exit until `isDone`. */
async function afterHook(project, verb, payload, isDone) {
  const { repository } = project;
  time(project, { line: ['libra', 'hooks', 'claude', verb], input: JSON.stringify({ cwd: project.dir, ...payload }) });
  const started = performance.now();
  while (!isDone(repository)) await sleep(2);
  const elapsed = performance.now() - started;
  await sealersDone(project);
  return elapsed;
}

async function snapshots(project) {
  for (let index = 0; index < FILES; index++) project.write(`src/${index % 500}/${index}.txt`, `${index}\n`);
  project.git('-c', 'gc.auto=0', 'add', '--all');
  project.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'Add files');
  await sleep(1100);
  project.git('status', '--short');
  const [ours, status] = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    project.write(`src/0/0.txt`, `round ${round}\n`);
    ours.push(
      await afterHook(project, 'prompt', { session_id: 'tree', prompt: 'Go' }, (one) => listPending(one).length === 0),
    );
    status.push(time(project, { line: ['git', '--no-optional-locks', 'status', '--short'] }));
  }
  const ratio = (ms) => [
    ms.toFixed(0),
    `${(ms / median(status)).toFixed(2)} × \`git status\` (${median(status).toFixed(0)} ms)`,
  ];
  printRow(['First snapshot of 50,000 files', ...ratio(ours[0])]);
  printRow(['Each later one', ...ratio(median(ours.slice(1)))]);
}

async function seals(project) {
  mkdirSync(project.path('../transcripts'));
  const sessions = [
    { prompts: 1, calls: 2 },
    { prompts: 500, calls: 14_000 },
  ].map((shape, index) => ({
    ...writeSession(project.path('../transcripts'), project.dir, index, shape),
    times: [],
  }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { id, path, times } of sessions) {
      const message = { id: `msg_${round}`, content: [{ type: 'text', text: 'word '.repeat(200) }] };
      appendFileSync(path, `${JSON.stringify({ type: 'assistant', uuid: `${round}`, sessionId: id, message })}\n`);
      times.push(
        await afterHook(
          project,
          'compaction',
          { session_id: id, transcript_path: path },
          (one) => listJournal(one).length === 0,
        ),
      );
    }
  }
  const [short, long] = sessions.map(({ times }) => median(times.slice(1)));
  const megabytes = (statSync(sessions[1].path).size / 1e6).toFixed(0);
  printRow([
    `Sealing 1 KB more of a ${megabytes} MB transcript`,
    long.toFixed(0),
    `${(long / short).toFixed(2)} × a short one (${short.toFixed(0)} ms)`,
  ]);
}

export async function inBackground() {
  using project = await benchProject();
  heading('After a hook', ['Work', 'ms', 'Ratio']);
  await seals(project);
  await snapshots(project);
  heading('Hooks among 50,000 files');
  await timeHooks(project, writeSession(project.root, project.dir, 2, { prompts: 1, calls: 1 }), '', 15);
}
