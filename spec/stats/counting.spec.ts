import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { reportOf } from '../../lib/features/stats/report.ts';
import { emptyDatabase } from '../../lib/index/index.ts';
import { indexRowsOf } from '../../lib/index/rows.ts';
import { putSessions, setSessions } from '../../lib/index/update.ts';
import { findFrequencies, findUsage } from '../../lib/index/usage.ts';
import { statsOf, usageRowsOf } from '../../lib/usage/totals.ts';
import { costText } from '../../lib/usage/wording.ts';
import { edit, OPUS, OPUS_COST, prompt, session, stamped, TOKENS, tool, usage } from './support.ts';

process.env.TZ = 'UTC';

const database = await emptyDatabase(':memory:');

/** Indexes the sessions one by one, in place of any others. */
function usageOf(sessions) {
  database.write(() => setSessions(database, new Map(), ''));
  for (const one of sessions) database.write(() => putSessions(database, [indexRowsOf(one, 'version')]));
  return findUsage(database, {});
}

const stats = (sessions, by = 'session') => statsOf(usageRowsOf(usageOf(sessions)), by);
const report = (sessions) => reportOf(usageOf(sessions), findFrequencies(database, {}));
const counts = ({ groups }) =>
  Object.fromEntries(groups.map((group) => [group.key, [group.turns, group.tool_calls, group.model_calls]]));
const turn = (from) => stamped([prompt('Go'), tool('Bash', { command: 'ls' }), usage()], from);

test('what a fork copied stays with the original, whatever their ids and order', () => {
  const first = turn();
  for (const [originalId, forkId] of ['az', 'za']) {
    const original = session(originalId, first);
    const fork = session(forkId, [...first, ...turn('2026-03-03'), ...turn('2026-03-04')]);
    const expected = { [originalId]: [1, 1, 1], [forkId]: [2, 2, 2] };
    assert.equal(counts(stats([original, fork])), expected);
    assert.equal(counts(stats([fork, original])), expected);
  }
});

test('a session known to be a fork owns no copy, even if the original went on only later', () => {
  const first = turn();
  const original = session('z', [...first, ...turn('2026-03-09')]);
  const forked = stamped([{ kind: 'session-start', reason: 'fork' }], '2026-03-03');
  const fork = session('a', [...first, ...forked, ...turn('2026-03-04')]);
  assert.equal(counts(stats([fork, original])), { z: [2, 2, 2], a: [1, 1, 1] });
});

test('a call counts at its largest usage, even if only the copy has that', () => {
  const [call] = stamped([usage()]);
  const early = session('original', [{ ...call, tokens: { ...TOKENS, output: 1 } }]);
  const { groups } = stats([early, session('fork', [call, ...stamped([prompt('More')], '2026-03-03')])]);
  assert.equal(
    groups.map(({ key, tokens, cost_usd }) => [key, tokens.output, cost_usd]),
    [
      ['original', TOKENS.output, OPUS_COST],
      ['fork', 0, null],
    ],
  );
});

test('ids that are only positions recur in unrelated sessions, and still tell a copy', () => {
  const positional = (position, call, from) =>
    stamped(
      [prompt('Go', { id: `prompt:${position}` }), tool('Bash', {}, { id: 'tool:call_0' }), usage({ id: call })],
      from,
    );
  const sessions = [
    session('one', positional(3, 'usage:a'), 'codex'),
    session('other', positional(3, 'usage:b'), 'codex'),
    session('copy', positional(4, 'usage:a', '2026-03-05'), 'codex'),
  ];
  assert.equal(counts(stats(sessions)), { one: [1, 1, 1], other: [1, 1, 1], copy: [0, 0, 0] });
});

test('under any forking, every grouping adds up to the distinct events', () => {
  const pool = Array.from({ length: 8 }, (_, day) => turn(`2026-03-0${day + 1}`));
  const picks = fc.array(fc.subarray(pool, { minLength: 1 }), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(picks, fc.constantFrom('day', 'week', 'model', 'branch', 'session'), (histories, by) => {
      const sessions = histories.map((turns, index) => session(`s${index}`, turns.flat()));
      const distinct = new Set(histories.flat()).size;
      const { totals, groups } = stats(sessions, by);
      const sum = (pick) => groups.reduce((total, group) => total + pick(group), 0);
      assert.equal([totals.sessions, totals.turns, totals.tool_calls], [sessions.length, distinct, distinct]);
      assert.equal([sum(({ turns }) => turns), sum(({ tokens }) => tokens.input)], [distinct, distinct * TOKENS.input]);
      assert.equal(stats(sessions.toReversed(), by).groups, groups);
    }),
    { seed: 6, numRuns: 60 },
  );
});

test('work goes to the model and branch of its moment, and a subagent to its own model', () => {
  const mixed = session('s', [
    prompt('One', { git: { branch: 'main' }, model: `${OPUS}[1m]` }),
    tool('Read', {}, { subagent: 'helper' }),
    usage({ subagent: 'helper', model: 'claude-haiku-4-5' }),
    usage(),
    prompt('Two', { git: { branch: 'topic' } }),
    usage({ model: 'gpt-5' }),
    tool('Bash', {}),
  ]);
  assert.equal(counts(stats([mixed], 'model')), {
    [OPUS]: [1, 0, 1],
    'claude-haiku-4-5': [0, 1, 1],
    'gpt-5': [1, 1, 1],
  });
  assert.equal(counts(stats([mixed], 'branch')), { main: [1, 1, 2], topic: [1, 1, 1] });
});

test('days are local, also where the offset is not a whole hour', () => {
  const calls = session('s', [usage({ at: '2026-03-01T18:14:59.000Z' }), usage({ at: '2026-03-01T18:15:00.000Z' })]);
  assert.equal(Object.keys(counts(stats([calls], 'day'))), ['2026-03-01']);
  process.env.TZ = 'Asia/Kathmandu';
  const [days, weeks] = ['day', 'week'].map((by) => Object.keys(counts(stats([calls], by))));
  process.env.TZ = 'UTC';
  assert.equal(days, ['2026-03-01', '2026-03-02']);
  assert.equal(weeks, ['2026-02-23', '2026-03-02']);
});

test('an unknown model has an unknown cost, and marks any sum that leaves it out', () => {
  const { totals, groups } = stats([session('s', [usage(), usage({ model: 'home-made' })])], 'model');
  assert.equal(groups.map(costText), ['$0.02', 'unknown']);
  assert.equal([totals.cost_usd, totals.unpriced_models, costText(totals)], [OPUS_COST, ['home-made'], '$0.02+']);
  assert.is(stats([session('silent', [prompt('Hello')])]).totals.cost_usd, null);
});

test('the report counts an edit once, and not if it failed', () => {
  const first = stamped([
    edit('a.ts', '1', '2'),
    edit('a.ts', '2', '3'),
    edit('b.ts', '1', '2', { failed: true }),
    tool('Read', { file_path: '/project/c.ts' }, { files: ['c.ts'] }),
  ]);
  const fork = session('fork', [...first, ...stamped([edit('a.ts', '3', '4')], '2026-03-05')]);
  const { files, periods } = report([session('original', first), fork]);
  assert.equal(files, [{ name: 'a.ts', times: 3, sessions: 2 }]);
  assert.equal(
    periods.map(({ tool_calls }) => tool_calls),
    [4, 0, 0, 1],
  );
});

test('the longer the history, the longer the period of a bar', () => {
  const periodSince = (from) => report([session('a', turn(from)), session('b', turn())]).period;
  assert.equal(['2026-02-01', '2025-06-01', '2022-01-01', '1970-01-01'].map(periodSince), [
    'day',
    'week',
    'month',
    'year',
  ]);
});

test.run();
