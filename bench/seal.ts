// Measures one seal in a large repacked repository against one in an empty repository. It needs GNU time.
//
//   npm run build && node --import tsx bench/seal.ts [MEGABYTES] [ROUNDS]
import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { journal } from '../spec/support/capture.ts';
import { ClaudeSession } from '../spec/support/claude-session.ts';
import { PROJECT, sandbox } from '../spec/support/sandbox.ts';

const [megabytes = 500, rounds = 15] = process.argv.slice(2).map(Number);
const FILE_BYTES = 10_000;
const FILES_PER_COMMIT = 100;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Random bytes do not compress, so the pack is as large as asked. */
function* history() {
  for (let commit = 0; commit < (megabytes * 1e6) / FILE_BYTES / FILES_PER_COMMIT; commit++) {
    const parts = ['commit refs/heads/main\ncommitter Dev <dev@example.com> 0 +0000\ndata 0\n'];
    for (let file = 0; file < FILES_PER_COMMIT; file++) {
      parts.push(`M 100644 inline part${commit}/file${file}\ndata ${FILE_BYTES}\n`, randomBytes(FILE_BYTES), '\n');
    }
    yield Buffer.concat(parts.map((part) => Buffer.from(part)));
  }
}

async function fill({ dir: cwd, env }) {
  const args = ['-c', 'core.compression=0', 'fast-import', '--quiet', '--depth=0'];
  const git = spawn('git', args, { cwd, env, stdio: ['pipe', 'inherit', 'inherit'] });
  Readable.from(history()).pipe(git.stdin);
  if ((await once(git, 'close'))[0] !== 0) throw new Error('git fast-import failed');
}

/** A session for each round, so that every measured seal builds on a commit that is in the pack. */
async function startSessions(project) {
  const sessions = Array.from({ length: rounds }, () => new ClaudeSession(project));
  for (const session of sessions) await session.play('Start');
  return sessions;
}

/** The sealer's time and peak memory, with those of the git processes that it starts. */
async function measureSeal(session) {
  const { project } = session;
  for (let call = 0; call < 10; call++)
    await session.tool('Bash', { command: `step ${call}` }, () => 'output\n'.repeat(100));
  journal(project, 'claude', 'stop', session.payload({ last_assistant_message: 'Sealed.' }));
  const sealer = [process.execPath, join(PROJECT, 'dist/seal.cjs'), project.dir, `claude-code~${session.id}`];
  const started = performance.now();
  const { stderr } = spawnSync('/usr/bin/time', ['-f', '%U %S %M', ...sealer], { cwd: project.dir, env: project.env });
  const wall = performance.now() - started;
  project.git('grep', '--quiet', 'Sealed.', `refs/libra/traces/claude-code/${session.id}`);
  const [user, system, kilobytes] = stderr.toString().split(' ').map(Number);
  return { 'Time, ms': wall, 'CPU, ms': (user + system) * 1000, 'Peak, MB': kilobytes / 1024 };
}

using empty = sandbox({ commit: false });
using large = sandbox({ commit: false });
await fill(large);
const sessions = [await startSessions(empty), await startSessions(large)];
large.git('repack', '-a', '-d', '--quiet', '--window=0');
large.git('pack-refs', '--all');

const results = [[], []];
for (let round = 0; round < rounds; round++) {
  for (const side of [0, 1]) results[side].push(await measureSeal(sessions[side][round]));
}
const packed = Number(/size-pack: (\d+)/.exec(large.git('count-objects', '--verbose'))[1]) / 1000;
console.log(`| One seal | Empty repository | ${packed.toFixed(0)} MB, repacked | Ratio |\n| --- | --- | --- | --- |`);
for (const figure of Object.keys(results[0][0])) {
  const [base, measured] = results.map((runs) => median(runs.map((run) => run[figure])));
  console.log(`| ${figure} | ${base.toFixed(0)} | ${measured.toFixed(0)} | ${(measured / base).toFixed(2)} |`);
}
