import { rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeSession } from '../support/claude-session.ts';
import { changes, record, refOf, team } from './team.ts';

const [X, Y] = ['QX-123456', 'ZY-987654'];
const GONE = '[REDACTED:custom]';

async function sharing(crew, prompt) {
  await crew.a.say('s', prompt);
  await crew.a.push();
  await crew.b.pull();
}

test('a push sends no secret that a new rule finds, and the session arrives all the same', async () => {
  using crew = team();
  const { a, b, remote } = crew;
  const session = new ClaudeSession(a, { id: 's' });
  await session.play(`use ${X}`, () => session.tool('Bash', { command: `echo ${X}` }, () => X), `I used ${X}`);
  a.rules('QX-\\d+');

  const { stdout } = await a.libra(['agent', 'push']);
  await session.play('go on');
  await a.push();
  await b.pull();

  assert.match(stdout, 'found secrets in 1 session, which were taken out before anything was sent');
  assert.not.match(remote.everythingStored(), X);
  assert.equal(await b.prompts('s'), [`use ${GONE}`, 'go on']);
});

test('a secret that only an earlier commit or the next title holds is not sent', async () => {
  using crew = team();
  const { a, remote } = crew;
  await sharing(crew, `title with ${X}`);
  a.plant({ id: 'old', summary: { title: Y } });
  a.plant({ id: 'old', parent: `${refOf('old')}^0` });
  await a.say('s', 'harmless');
  a.rules('QX-\\d+', 'ZY-\\d+');

  assert.equal(changes(await a.push()), ['old new', 's rewritten']);

  assert.not.match(remote.reachable(), X);
  assert.not.match(remote.everythingStored(), Y);
});

test('scrub obeys a new never-record path, even where the output is stored apart from the call', async () => {
  using crew = team();
  const { a } = crew;
  const session = new ClaudeSession(a, { id: 's' });
  await session.play('look', async () => {
    await session.tool('Read', { file_path: a.path('hr/pay.csv') }, () => 'dev earns plenty');
    await session.tool('Bash', { command: 'cat hr/pay.csv' }, () => 'teammate earns more');
    await session.tool('Read', { file_path: a.path('src/hr/form.txt') }, () => 'a public form');
  });
  await a.json('agent', 'session', 'list');
  a.write('.libra.json', '{"redaction": {"neverRecord": ["/hr"]}}');

  assert.is((await a.json('agent', 'scrub')).sessions.length, 1);

  assert.not.match(a.reachable(), 'earns');
  assert.match(a.reachable(), 'a public form');
  assert.equal((await a.scrub()).sessions, [], 'a second scrub finds nothing');
});

test('a value whose pattern was there for one scrub stays out of later pushes', async () => {
  using crew = team();
  const { a, remote } = crew;
  await a.say('s', `use ${X}`);

  await a.scrub(X);
  rmSync(a.path('.libra.json'));
  await a.say('s', `again ${X}`);
  await a.push();

  assert.match(remote.reachable(), 'again');
  assert.not.match(remote.everythingStored(), X);
});

test('a stale clone without the rule replays its events without the secret, and never sends it later', async () => {
  using crew = team();
  const { a, b, remote } = crew;
  await sharing(crew, `first ${X}`);
  await a.scrub('QX-\\d+');
  await a.push();
  await b.say('s', `unseen ${X}`);

  await b.push();
  await b.say('s', `later ${X}`);
  await b.push();
  await a.pull();

  assert.equal(await a.prompts('s'), [
    `first ${GONE}`,
    'unseen [REDACTED:known-secret]',
    'later [REDACTED:known-secret]',
  ]);
  assert.not.match(remote.reachable(), X);
  b.git('gc', '--quiet', '--prune=now');
  assert.not.match(b.everythingStored(), X);
});

test('a scrubbed word that records are made of breaks none of them', async () => {
  using crew = team();
  const { a, b } = crew;
  await sharing(crew, 'claude');
  await Promise.all([a.scrub('claude'), b.say('s', 'ask claude')]);
  await a.push();

  await b.pull();

  assert.equal(await b.prompts('s'), [GONE, 'ask [REDACTED:known-secret]']);
});

test('importing the transcript again, in a clone without the rule, brings no old text back', async () => {
  using crew = team();
  const { a, b, remote } = crew;
  const session = new ClaudeSession(a, { id: 's' });
  await session.play(`use ${X}`, () => session.write(`${X}.txt`, `key ${X}\n`), `I used ${X}`);
  await a.scrub('QX-\\d+');
  await a.push();
  const late = crew.join('late');
  await late.pull();

  for (const clone of [b, late]) {
    await clone.json('agent', 'import', '--path', session.transcript);
    await clone.push();
  }
  rmSync(a.path('.libra.json'));
  await a.json('agent', 'import');
  await a.push();

  assert.not.match(remote.everythingStored(), X);
  assert.match((await b.prompts('s')).join(), /^use \[REDACTED:[a-z-]+\]$/);
});

for (const isEven of [true, false]) {
  test(`when two clones scrub ${isEven ? 'at once' : 'unequally often'}, the old text of neither returns`, async () => {
    using crew = team();
    const { a, b, remote } = crew;
    await sharing(crew, `${X} and ${Y} tail`);
    await Promise.all([a.say('s', `a has ${Y}`), b.say('s', `b has ${X}`)]);
    await Promise.all([a.scrub('QX-\\d+'), b.scrub('ZY-\\d+')]);
    if (!isEven) await a.scrub('tail');

    for (const step of [() => a.push(), () => b.push(), () => a.pull()]) await step();

    assert.equal([a.traces(), b.traces()], [remote.traces(), remote.traces()]);
    assert.not.match(remote.reachable(), new RegExp(`${X}|${Y}`));
    const prompts = (await a.prompts('s')).map((text) => text.replaceAll(/\[REDACTED.*?\]/g, '*'));
    assert.equal(prompts.sort(), [`* and * ${isEven ? 'tail' : '*'}`, 'a has *', 'b has *']);
  });
}

test('a push of another session carries scrubs and tombstones, and no event that was not chosen', async () => {
  using crew = team();
  const { a, remote } = crew;
  a.plant(...['scrubbed', 'grown', 'gone'].map((id) => ({ id, records: [record(id, `${id} ${X}`)] })));
  await a.push();
  await Promise.all([a.say('grown', 'not chosen'), a.say('chosen', 'hello'), a.forget('gone')]);
  await a.scrub('QX-\\d+');

  const result = await a.push({ ids: ['chosen'] });

  assert.equal(changes(result), ['chosen new', 'gone forgotten', 'scrubbed rewritten']);
  assert.equal(
    result.skipped.map(({ id, code }) => [id, code]),
    [['grown', 'scrub-not-sent']],
  );
  assert.not.match(remote.everythingStored(), 'not chosen');
});

test.run();
