import { renameSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { unreadSessions } from '../../lib/index/update.ts';
import { formatRecords, MAX_SKIPPED_LINES, parseRecords } from '../../lib/model/record.ts';
import { objectPath } from '../faults/support.ts';
import { changes, record, refOf, team } from './team.ts';

const SESSION = { agent: 'claude-code', id: 's' };
const JUNK = '1,2,3,4\n'.repeat(MAX_SKIPPED_LINES + 1);

async function toReadAgain(clone) {
  using sessions = await clone.open();
  return await sessions.query(unreadSessions);
}

test('records among bad lines are kept, and each kind of fault is listed without listing every line', () => {
  const good = [record('s', 'one'), record('s', 'two')];
  const jsonl = `${'junk\n'.repeat(500)}${formatRecords([good[0], record('s', 'later', { v: 2 }), good[1]])}`;

  const { records, problems } = parseRecords(Buffer.from(jsonl), SESSION);

  assert.equal(records, good);
  assert.equal(problems.slice(9), [
    'line 10 is not a valid record',
    'line 502 was written by a newer libra; upgrade to read it',
    '501 lines in all are skipped',
  ]);
});

test('junk of any kind ends the reading at the limit', () => {
  for (const line of ['', '{', '{}', `{"v":1,${'x'.repeat(100)}`]) {
    const { problems } = parseRecords(Buffer.from(`${line}\n`.repeat(2 * MAX_SKIPPED_LINES)), SESSION);
    assert.match(problems.at(-1), `line ${MAX_SKIPPED_LINES + 1} and the rest are skipped`);
  }
});

test('a session with junk is pulled with a warning, indexed once, and not passed on unscanned', async () => {
  using crew = team();
  const { a, remote } = crew;
  remote.plant({ id: 'good' }, { id: 'junk', files: { 'junk.jsonl': JUNK } });

  const pulled = await a.pull();

  assert.equal(changes(pulled), ['good new', 'junk new']);
  assert.match(pulled.problems[0], /session junk: .* line 1 is not a valid record/);
  assert.equal([await a.prompts('junk'), await toReadAgain(a)], [['hello'], []]);
  const pushed = await a.push({ remote: crew.make('other.git', '--bare').dir, ids: ['good', 'junk'] });
  assert.equal(changes(pushed), ['good new']);
  assert.match(pushed.failed[0].reason, 'lines that are no records');
});

test('an oversized summary keeps only its own session away', async () => {
  using crew = team();
  crew.remote.plant({ id: 'a' }, { id: 'huge', summary: { title: 'x'.repeat(2 ** 20) } }, { id: 'z' });

  const pulled = await crew.a.pull();

  assert.equal([changes(pulled), pulled.skipped.map(({ id }) => id)], [['a new', 'z new'], ['huge']]);
});

test('a session that lacks a segment is read again until the segment is back', async () => {
  using crew = team();
  const { a } = crew;
  a.plant({ id: 's' });
  const path = objectPath(a, `${refOf('s')}:planted.jsonl`);
  renameSync(path, a.path('away'));
  assert.equal(await toReadAgain(a), ['claude-code~s']);

  renameSync(a.path('away'), path);

  assert.equal(await toReadAgain(a), []);
});

test.run();
