import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { formatRecords, parseRecords } from '../../lib/model/record.ts';
import { summaryOf, tallyOf } from '../../lib/model/tally.ts';
import { timelineOf } from '../../lib/model/timeline.ts';
import { refOf, sessionOfRef, sessionOfStem, stemOf } from '../../lib/store/layout.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const SESSION = { agent: 'some-agent', id: 'one' };
const KINDS = ['prompt', 'reply', 'tool-use', 'usage', 'session-end', 'from-the-future'];

const count = fc.nat(9);
const record = fc
  .record(
    {
      event: fc.nat(11),
      source: fc.constantFrom('hook', 'transcript'),
      at: fc.nat(3).map((second) => new Date(second * 1000).toISOString()),
      seq: count,
      text: fc.string(),
      model: fc.constantFrom('small', 'large'),
      tool: fc.record({ id: fc.constant('call'), name: fc.string(), output: fc.string() }, { requiredKeys: ['id'] }),
      tokens: fc.record({ input: count, output: count, cache_read: count, cache_write: count }),
      unknown_field: fc.string(),
    },
    { requiredKeys: ['event', 'source', 'at'] },
  )
  .map(({ event, ...fields }) =>
    JSON.parse(
      JSON.stringify({
        v: 1,
        id: `e${event}`,
        session_id: 'one',
        agent: 'some-agent',
        kind: KINDS[event % KINDS.length],
        ...fields,
      }),
    ),
  );
const records = fc.array(record, { maxLength: 30 });

test('records make the same events and summary in any order, however often they are repeated', () => {
  const reordered = records.chain((all) =>
    fc.tuple(fc.constant(all), fc.shuffledSubarray([...all, ...all], { minLength: 2 * all.length })),
  );
  fc.assert(
    fc.property(reordered, ([all, shuffled]) => {
      assert.equal(timelineOf(shuffled), timelineOf(all));
      assert.equal(summaryOf(SESSION, 1, tallyOf(shuffled)), summaryOf(SESSION, 1, tallyOf(all)));
    }),
    SEEDED,
  );
});

test('a summary counted in two parts is that of the whole', () => {
  fc.assert(
    fc.property(records, (all) => {
      const [early, late] = [all.filter(({ id }) => id < 'e5'), all.filter(({ id }) => id >= 'e5')];
      assert.equal(summaryOf(SESSION, 1, tallyOf(early, tallyOf(late))), summaryOf(SESSION, 1, tallyOf(all)));
    }),
    SEEDED,
  );
});

test('a reader keeps unknown fields and kinds, and skips what is not a record', () => {
  fc.assert(
    fc.property(records, fc.json(), (all, noise) => {
      const parsed = parseRecords(Buffer.from(`${noise}\n${formatRecords(all)}{"v":2}\n{"v":1,"id":"torn`), SESSION);
      assert.equal(parsed.records, all);
      assert.is(parsed.problems.length, 3);
      assert.match(parsed.problems[1], 'newer libra');
    }),
    SEEDED,
  );
});

test('any session id is one harmless name, from which it can be read again', () => {
  fc.assert(
    fc.property(
      fc.oneof(fc.string({ minLength: 1, unit: 'binary', maxLength: 12 }), fc.constantFrom('../x', 'a.lock', '%41')),
      (id) => {
        const session = { agent: 'some-agent', id };
        assert.match(refOf(session), /^refs\/libra\/traces\/some-agent\/[\w%-]+$/);
        assert.equal(sessionOfRef(refOf(session)), session);
        assert.equal(sessionOfStem(stemOf(session)), session);
      },
    ),
    SEEDED,
  );
});

test.run();
