import { existsSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { redactorFor } from '../../lib/redact/repository.ts';
import { readSettings } from '../../lib/settings/settings.ts';
import { asPlainJson } from '../../lib/text/json-comments.ts';
import { team } from '../sharing/team.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { fakeToken } from './fakes.ts';

const CUSTOM = '[REDACTED:custom]';

/** Writes the rules, or removes the file, and gives the redactor that a hook would then use. */
function withRules(project, redaction) {
  if (redaction) project.write('.libra.json', JSON.stringify({ redaction }));
  else rmSync(project.path('.libra.json'), { force: true });
  return redactorFor(project.dir, {});
}

const notes = async (project) => (await project.json('agent', 'status')).settings.map(({ code }) => code);

test('a rule holds in every checkout and work tree until its removal is accepted', async () => {
  using project = sandbox();
  project.git('worktree', 'add', '--quiet', '../linked');
  withRules(project, { patterns: ['ACME-\\d+'], neverRecord: ['customers/'] });

  for (const redactor of [withRules(project), redactorFor(project.path('../linked'), {})])
    assert.equal([redactor.text('ACME-1'), redactor.guardFor('customers/a.csv')], [CUSTOM, 'never-record']);
  assert.equal(await notes(project), ['remembered']);
  assert.match((await project.libra(['agent', 'settings'])).stdout, 'patterns  ACME-\\d+');
  assert.is((await project.libra(['agent', 'settings', '--accept'])).status, 129, 'it asks first');

  await project.json('agent', 'settings', '--accept', '--yes');
  assert.is(withRules(project).text('ACME-1'), 'ACME-1');
  assert.equal(await notes(project), []);
});

test('an exception that a branch brings is not in force until it is accepted', async () => {
  using project = sandbox();
  const token = fakeToken();
  project.git('checkout', '--quiet', '-b', 'pull-request');
  const rules = { allow: [token], neverRecord: ['*.sql', '!dump.sql'] };

  const before = withRules(project, rules);
  assert.equal([before.text(token), before.guardFor('dump.sql')], ['[REDACTED:github-token]', 'never-record']);
  assert.equal(await notes(project), ['unaccepted']);

  await project.json('agent', 'settings', '--accept', '--yes');
  const after = withRules(project, rules);
  assert.equal([after.text(token), after.guardFor('dump.sql')], [token, undefined]);
});

test("a clone that is first used on another branch starts from the default branch's settings", () => {
  using project = sandbox();
  const [kept, smuggled] = [fakeToken(), fakeToken()];
  project.write('.libra.json', JSON.stringify({ redaction: { patterns: ['ACME-\\d+'], allow: [kept] } }));
  project.commit();
  project.git('checkout', '--quiet', '--detach');
  const text = withRules(project, { allow: [kept, smuggled] }).text(`ACME-1 ${kept} ${smuggled}`);
  assert.is(text, `${CUSTOM} ${kept} [REDACTED:github-token]`);
});

test('an exception outlasts a visit to an older branch, but not its removal from the default one', () => {
  using project = sandbox();
  const token = fakeToken();
  const isAllowed = (rules) => withRules(project, rules).text(token) === token;
  assert.ok(isAllowed({ allow: [token] }));
  project.git('checkout', '--quiet', '-b', 'older');
  assert.equal([isAllowed(), isAllowed({ allow: [token] })], [false, true]);
  project.git('checkout', '--quiet', 'main');
  assert.equal([isAllowed(), isAllowed({ allow: [token] })], [false, false]);
});

test('a push obeys a rule that reached the default branch unseen, until dropping it is accepted', async () => {
  using crew = team();
  const { a, remote } = crew;
  a.commit();
  await a.say('first', 'badge ACME-1');
  a.rules('ACME-\\d+');
  a.commit();
  a.git('checkout', '--quiet', '-b', 'older', 'HEAD~');

  await a.push();
  assert.not.match(remote.everythingStored(), 'ACME-1');

  await a.json('agent', 'settings', '--accept', '--yes');
  await a.say('second', 'badge ACME-2');
  await a.push();
  assert.match(remote.reachable(), 'ACME-2');
});

test('a rewind that takes the file away leaves its rules in force', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  await session.play('write', () => session.write('a.txt', 'one\n'));
  const [{ id }] = (await project.json('agent', 'checkpoint', 'list')).checkpoints;
  project.write('.libra.json', '{"redaction": {"patterns": ["ACME"]}}');

  await project.json('agent', 'checkpoint', 'rewind', id, '--apply');

  assert.not.ok(existsSync(project.path('.libra.json')));
  assert.is(redactorFor(project.dir, {}).text('ACME'), CUSTOM);
});

test('while the file is broken, a turn can be rewound and none of its content is recorded', async () => {
  using project = sandbox();
  project.write('.libra.json', '{"redaction": {"neverRecord": ["pay.txt"');
  const hook = (verb, fields) =>
    project.libra(['hooks', 'claude', verb], {
      input: JSON.stringify({ session_id: 's', cwd: project.dir, ...fields }),
    });
  const checkpoints = async () => (await project.json('agent', 'checkpoint', 'list')).checkpoints;
  await hook('prompt', { hook_event_name: 'UserPromptSubmit', prompt: 'private words' });
  await checkpoints();
  project.write('pay.txt', 'earns plenty\n');
  await hook('stop', { hook_event_name: 'Stop' });

  const [{ id }] = await checkpoints();
  assert.not.match(JSON.stringify(await project.json('agent', 'session', 'show', 's')), /private words|earns/);
  await project.json('agent', 'checkpoint', 'rewind', '--before', id, '--apply');
  assert.not.ok(existsSync(project.path('pay.txt')));
});

test('no run of later settings uncovers a path that the first ones covered', () => {
  using project = sandbox();
  const lines = fc.shuffledSubarray(['*.sql', '!a*.sql', 'ab.sql', '!ab.sql', 'b.sql', '!*'], { minLength: 1 });
  const covered = (neverRecord) =>
    ['a.sql', 'ab.sql', 'b.sql'].filter((path) => withRules(project, { neverRecord }).guardFor(path));
  const property = fc.property(lines, fc.array(lines, { maxLength: 4 }), (first, later) => {
    rmSync(project.path('.git/libra'), { recursive: true, force: true });
    const atFirst = covered(first);
    return later.map(covered).every((now) => atFirst.every((path) => now.includes(path)));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('comments, trailing commas and the keys of a later release break nothing', async () => {
  using project = sandbox();
  project.write('.libra.json', '// Ours\n{"redaction": {"patterns": ["a//b", /* too */],}, "theme": "dark",}');
  assert.is(redactorFor(project.dir, {}).text('a//b'), CUSTOM);
  assert.equal(await notes(project), ['unknown-key']);
});

test('what looks like a comment or a trailing comma inside a string stays', () => {
  const text = fc.string({ unit: fc.constantFrom(...'/*",]}\\ a'.split('')) });
  const property = fc.property(fc.array(text, { minLength: 1 }), text, (values, comment) => {
    const items = values.map(
      (value) => `${JSON.stringify(value)} /* ${comment.replaceAll('/', '')} */, // ${comment}\n`,
    );
    assert.equal(JSON.parse(asPlainJson(`[${items.join('')}]`)), values);
  });
  fc.assert(property, { seed: 1 });
});

test('a key that is misspelt or misplaced is refused', async () => {
  using project = sandbox();
  for (const key of ['redactoin', 'Redaction', 'redact', 'remtoe', 'traceRemote', 'neverRecord', 'never_record']) {
    project.write('.libra.json', JSON.stringify({ [key]: {} }));
    assert.throws(() => readSettings(project.dir), new RegExp(`${key} is not one of`));
  }
  project.write('.libra.json', '{"privacy": {"patterns": ["a"]}}');
  assert.equal(await notes(project), ['broken']);
});

test.run();
