import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { patternLayer } from '../../lib/redact/patterns.ts';
import { createRedactor } from '../../lib/redact/redactor.ts';
import { team } from '../sharing/team.ts';

const DROPPED = '[REDACTED:slow-pattern]';
const EMAIL = '[\\w.+-]+@[\\w-]+\\.[a-z]+';
const HOST = '([a-z0-9]+-?)+\\.corp\\.example';
const COMMIT = 'see 9fceb02d0ae598e95dc970b74767f19372d61af8';

const redactorWith = (pattern) => createRedactor({ patterns: [patternLayer(pattern, () => {})] });

test('look-behind, back-references and the group named secret work on short and long texts', () => {
  const redactor = redactorWith('(?<=badge )(["\'])(?<secret>\\w+)\\1');
  for (const lead of ['', 'some words '.repeat(10_000)])
    assert.is(redactor.text(`${lead}badge "ab" badge "cd'`), `${lead}badge "[REDACTED:custom]" badge "cd'`);
});

for (const [pattern, text] of [
  [EMAIL, 'a'.repeat(200_000)],
  [HOST, COMMIT],
  [`${'a?'.repeat(40)}${'a'.repeat(40)}b`, 'a'.repeat(60)],
  ['.*a.*a.*a.*a.*b', 'a'.repeat(900)],
]) {
  test(`${pattern.slice(0, 30)} costs a text that it is too slow for, and little time however many there are`, () => {
    const redactor = redactorWith(pattern);
    const start = process.cpuUsage();
    for (let count = 0; count < 5; count++) assert.is(redactor.text(text), DROPPED);
    assert.ok(process.cpuUsage(start).user < 5e6);
    assert.is(redactor.text('so it goes on'), 'so it goes on');
  });
}

test('status and doctor name a slow pattern until it is dropped', async () => {
  using crew = team();
  const { a } = crew;
  a.rules(HOST);
  await a.say('s', COMMIT);

  assert.equal(await a.prompts('s'), [DROPPED]);
  for (const command of ['status', 'doctor']) assert.match((await a.libra(['agent', command])).stdout, HOST);

  a.write('.libra.json', '{}');
  await a.json('agent', 'settings', '--accept', '--yes');
  assert.equal((await a.json('agent', 'status')).settings, []);
});

test('a slow pattern keeps a stored session from going out, and takes nothing from it', async () => {
  using crew = team();
  const { a, remote } = crew;
  await a.say('s', COMMIT);
  a.rules(HOST);

  const reports = [...(await a.push()).failed, ...(await a.scrub()).skipped];

  assert.equal(
    reports.map(({ code }) => code),
    ['slow-pattern', 'slow-pattern'],
  );
  assert.equal([await a.prompts('s'), remote.traces()], [[COMMIT], '']);
});

test.run();
