// Times `libra push` of one new session against a plain `git push` of such a ref, in turn, with many sessions
// on both sides. It also times the first push and the first pull of them all.
//
//   node --import tsx bench/push.ts [SESSIONS] [ROUNDS]
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { record, refOf, team } from '../spec/sharing/team.ts';
import { LIBRA } from '../spec/support/sandbox.ts';
import { writeSession } from './workload.ts';

const [sessions = 10_000, rounds = 9] = process.argv.slice(2).map(Number);

function time(clone, command, ...args) {
  const started = performance.now();
  execFileSync(command, args, { cwd: clone.dir, env: clone.env, stdio: ['ignore', 'ignore', 'inherit'] });
  return Math.round(performance.now() - started);
}

const libra = (clone, ...args) => time(clone, process.execPath, LIBRA, '--quiet', 'agent', ...args);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function main() {
  using crew = team();
  const { a, b, remote, box } = crew;
  const ids = Array.from({ length: sessions }, () => crypto.randomUUID());
  a.plant(ids.map((id) => ({ id, records: [record(id, 'Rename the parser and mend its tests')] })));
  a.git('pack-refs', '--all');
  const once = { first_push_ms: libra(a, 'push') };
  remote.git('gc', '--quiet');
  Object.assign(once, {
    first_pull_ms: libra(b, 'pull'),
    idle_pull_ms: libra(b, 'pull'),
    idle_push_ms: libra(a, 'push'),
  });

  const folder = box.path('transcripts');
  mkdirSync(folder);
  let made = 0;
  /** A session of the median size. */
  const newSession = () => {
    const { id, path } = writeSession(folder, a.dir, ++made, { prompts: 5, calls: 49 });
    libra(a, 'import', '--path', path);
    return id;
  };
  const ways = {
    git: (id) => time(a, 'git', 'push', '--quiet', 'origin', refOf(id)),
    all: () => libra(a, 'push'),
    named: (id) => libra(a, 'push', id),
  };
  const times = { git: [], all: [], named: [] };
  for (let round = 0; round < rounds; round++) {
    for (const [name, way] of Object.entries(ways)) times[name].push(way(newSession()));
  }
  if (a.traces() !== remote.traces()) throw new Error('a session did not arrive');
  const ratio = (name) => Number(median(times[name].map((ms, round) => ms / times.git[round])).toFixed(2));
  console.log({
    sessions,
    ...once,
    git_push_ms: median(times.git),
    push_ratio: ratio('all'),
    push_id_ratio: ratio('named'),
  });
}

main();
