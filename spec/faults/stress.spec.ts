// LIBRA_STRESS_EVENTS sets the size of the run and LIBRA_STRESS_SEED its choices; the timing is the machine's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readFailures } from '../../lib/store/failures.ts';
import { groupBy, mapConcurrently } from '../../lib/support/collections.ts';
import { listFolder, readText } from '../../lib/support/files.ts';
import { eventually, LIBRA, sandbox } from '../support/sandbox.ts';
import { assertFsckClean, sealersOf, storedRecords, testIf } from './support.ts';

const EVENTS = Number(process.env.LIBRA_STRESS_EVENTS ?? 80);
const SEED = Number(process.env.LIBRA_STRESS_SEED ?? 1);
const SESSIONS = 4;

const oneIn = (count) => fc.nat(count - 1).map((choice) => choice === 0);
const sample = (fields) => fc.sample(fc.record(fields), { seed: SEED, numRuns: EVENTS, unbiased: true });

/** A prompt starts a sealer and a tool call does not. `killAt` is when to kill a hook, as a share of the usual run. */
const PLAN = sample({ session: fc.nat(SESSIONS - 1), isPrompt: oneIn(7), isDoomed: oneIn(8), killAt: fc.nat(100) });
const KILLS = sample({ pauseMs: fc.nat(300), isAnySealer: oneIn(8), choice: fc.nat() });

function payloadOf({ session, isPrompt }, marker) {
  const own = isPrompt ? { prompt: marker } : { tool_name: 'Bash', tool_use_id: marker, tool_input: {} };
  return JSON.stringify({ session_id: `session-${session}`, prompt_id: marker, ...own });
}

/** Gives the events, each with whether its hook ran to a silent exit 0. */
function fireAll(workTrees) {
  let usualMs = 500;
  return mapConcurrently([...PLAN.entries()], 16, async ([index, event]) => {
    const { dir: cwd, env } = workTrees[event.session % workTrees.length];
    const marker = `event-${index}`;
    const started = Date.now();
    const hook = spawn(process.execPath, [LIBRA, 'hooks', 'claude', event.isPrompt ? 'prompt' : 'tool-use'], {
      cwd,
      env,
    });
    hook.stdin.on('error', () => {}).end(payloadOf(event, marker));
    // A hook writes at the very end of its life.
    const timer = event.isDoomed && setTimeout(() => hook.kill('SIGKILL'), (usualMs * (event.killAt + 20)) / 100);
    const [stderr, [status, signal]] = await Promise.all([text(hook.stderr), once(hook, 'close')]);
    clearTimeout(timer);
    if (!signal) {
      assert.equal({ status, stderr }, { status: 0, stderr: '' });
      usualMs = Date.now() - started;
    }
    return { marker, session: `session-${event.session}`, isAcknowledged: !signal };
  });
}

/** Mostly kills sealers that hold a lock, since the others have yet to write. Gives how many it killed. */
async function killSealers(project, isOver) {
  let killed = 0;
  for (let index = 0; ; index++) {
    const { pauseMs, isAnySealer, choice } = KILLS[index % KILLS.length];
    await sleep(killed === 0 ? 20 : pauseMs * Math.min(killed, 10));
    const sealers = sealersOf(project);
    if (isOver() && (killed > 0 || sealers.length === 0)) return killed;
    const locks = project.path('.git/libra/locks');
    const holders = listFolder(locks).map((name) => Number(readText(`${locks}/${name}`)));
    const victims = sealers.filter((pid) => isAnySealer || holders.includes(pid));
    try {
      if (victims.length > 0) killed += Number(process.kill(victims[choice % victims.length], 'SIGKILL'));
    } catch (error) {
      // The sealer may have finished first.
      if (error.code !== 'ESRCH') throw error;
    }
  }
}

testIf(existsSync('/proc/self'), 'every acknowledged event reaches git exactly once', async () => {
  using project = sandbox();
  project.git('worktree', 'add', '--quiet', '../linked');
  let isOver = false;
  const [events, killedSealers] = await Promise.all([
    fireAll([project, project.at('../linked')]).finally(() => (isOver = true)),
    killSealers(project, () => isOver),
  ]);
  await eventually(() => sealersOf(project).length === 0, 'the sealers to finish', 300_000);
  await project.json('agent', 'session', 'list');

  const records = [...new Set(events.map(({ session }) => session))].flatMap((id) => storedRecords(project, id));
  const copies = groupBy(records, ({ session_id, text, tool }) => `${session_id} ${tool?.id ?? text}`);
  const countOf = ({ session, marker }) => copies.get(`${session} ${marker}`)?.length ?? 0;
  const acknowledged = events.filter(({ isAcknowledged }) => isAcknowledged);
  const lost = acknowledged.filter((event) => countOf(event) === 0);
  const doubled = events.filter((event) => countOf(event) > 1);
  const killedHooks = EVENTS - acknowledged.length;
  const commits = Number(project.git('rev-list', '--count', '--glob=refs/libra/traces'));
  console.log({ events: EVENTS, killedHooks, killedSealers, commits, lost: lost.length, doubled: doubled.length });
  console.log(project.git('count-objects', '--verbose'));

  assert.equal({ lost, doubled, failures: readFailures(project.repository) }, { lost: [], doubled: [], failures: [] });
  assert.ok(killedHooks > 0 && killedSealers > 0, 'the run killed too little to prove anything');
  assertFsckClean(project);
});

test.run();
