import { readdirSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { changes, record, refOf, team } from './team.ts';

const lines = (...values) =>
  values.map((value) => `${typeof value === 'string' ? value : JSON.stringify(value)}\n`).join('');

/** A session whose tree has one more entry, which git itself would not write. */
function withEntry(remote, id, mode, name) {
  remote.plant({ id });
  const blob = remote.git('rev-parse', `${refOf(id)}:summary.json`);
  const entry = (text) => Buffer.concat([Buffer.from(`${text}\0`), Buffer.from(blob, 'hex')]);
  const content = Buffer.concat([entry(`${mode} ${name}`), entry('100644 summary.json')]);
  const tree = remote.feed(content, 'hash-object', '-w', '-t', 'tree', '--literally', '--stdin');
  remote.git('update-ref', refOf(id), remote.git('commit-tree', '-m', 'odd', tree));
}

test('what cannot be read is reported and skipped, decides no path, and keeps nothing else away', async () => {
  using crew = team();
  const { a, b, remote, box } = crew;
  const odd = lines('{"torn', record('mixed', 'future', { v: 2 }), record('../../escape', 'elsewhere'));
  remote.plant(
    { id: 'mixed', files: { 'odd.jsonl': odd } },
    { id: 'newer', summary: { v: 2 } },
    { id: 'liar', summary: { id: '../../escape' } },
    { id: 'deep', ref: `${refOf('a')}/b` },
    { id: '../../escape', ref: refOf('%2e%2e%2f%2e%2e%2fescape') },
  );
  withEntry(remote, 'dots', '100644', '..');
  withEntry(remote, 'link', '120000', 'link.jsonl');
  remote.git('update-ref', refOf('blob'), remote.git('rev-parse', `${refOf('mixed')}:summary.json`));

  const { sessions, skipped, problems } = await a.pull();

  assert.equal(changes({ sessions }), ['../../escape new', 'mixed new']);
  assert.equal(skipped.map(({ id }) => id).sort(), ['blob', 'dots', 'liar', 'link', 'newer']);
  assert.is(problems.length, 4);
  assert.match(
    problems.join('\n'),
    /a\/b is not a session's ref[^]*not a valid record[^]*newer libra[^]*another session/,
  );
  assert.equal(await a.prompts('mixed'), ['hello']);
  await a.forget('../../escape');
  assert.equal(
    readdirSync(box.root, { recursive: true }).filter((path) => /(?:^|\/)escape/.test(path)),
    [],
  );

  b.git('config', 'transfer.fsckObjects', 'true');
  assert.equal(changes(await b.pull()), changes({ sessions }), 'git refuses one tree, and the rest arrives');
});

test('a session in a newer format is neither overwritten by a push nor taken by a pull', async () => {
  using crew = team();
  const { a, remote } = crew;
  await a.say('s', 'mine');
  remote.plant({ id: 's', summary: { v: 2 } });
  const before = [a.traces(), remote.traces()];

  const [{ failed }, { skipped }] = [await a.push(), await a.pull()];

  assert.equal(
    [...failed, ...skipped].map(({ code }) => code),
    ['newer-format', 'newer-format'],
  );
  assert.equal([a.traces(), remote.traces()], before);
});

test('a merge, a scrub and a replay keep unknown fields, kinds and formats, less the secret', async () => {
  using crew = team();
  const { a, b, remote } = crew;
  const future = (name) => [
    record('s', `${name} QX-123456`, { kind: 'telepathy', mood: { of: `${name} QX-123456` } }),
    record('s', `${name} QX-123456`, { v: 2, tool: 7 }),
  ];
  remote.plant({ id: 's', files: { 'odd.jsonl': lines(...future('first'), 'torn QX-123456') } });
  await Promise.all([a.pull(), b.pull()]);
  b.plant({
    id: 's',
    parent: `${refOf('s')}^0`,
    records: [],
    files: {
      'planted.jsonl': b.git('show', `${refOf('s')}:planted.jsonl`) + '\n',
      'more.jsonl': lines(...future('second')),
    },
  });
  await a.scrub('QX-\\d+');
  await a.push();
  await b.push();

  const stored = remote.git('grep', '-h', 'REDACTED', refOf('s'), '--', '*.jsonl').replaceAll(/\[REDACTED.*?\]/g, '*');
  for (const name of ['first', 'second']) {
    assert.match(stored, `"kind":"telepathy","source":"transcript","text":"${name} *","mood":{"of":"${name} *"}`);
    assert.match(stored, new RegExp(`"v":2.*"text":"${name} \\*","tool":7`));
  }
  assert.match(stored, 'torn *');
  assert.not.match(remote.reachable(), 'QX-123456');
});

test('a commit or a generation that drops events loses none', async () => {
  using crew = team();
  const { a, remote } = crew;
  for (const id of ['child', 'generation']) await a.say(id, 'precious');
  await a.push();
  const segment = remote.git('ls-tree', '--name-only', refOf('child')).split('\n')[0];
  remote.feed(
    `commit ${refOf('child')}\ncommitter D <d@example.com> 1 +0000\ndata 0\nfrom ${refOf('child')}^0\nD ${segment}\n`,
    'fast-import',
    '--quiet',
  );
  remote.plant({ id: 'generation', records: [], summary: { generation: Number.MAX_SAFE_INTEGER } });

  await a.pull();
  await a.scrub('cious');

  assert.equal(
    [await a.prompts('child'), await a.prompts('generation')],
    [['pre[REDACTED:custom]'], ['pre[REDACTED:custom]']],
  );
});

test('a tombstone that still reaches the text is replaced by one that does not', async () => {
  using crew = team();
  const { a, remote } = crew;
  await a.say('s', 'regrettable');
  await a.push();
  remote.plant({ id: 's', parent: `${refOf('s')}^0`, summary: { generation: 2, forgotten: true } });

  assert.equal(changes(await a.pull()), ['s forgotten']);
  await a.push();

  assert.not.match(a.reachable() + remote.reachable(), 'regrettable');
});

test.run();
