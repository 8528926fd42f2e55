import { randomBytes } from 'node:crypto';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readProgress } from '../../lib/capture/progress.ts';
import { isRedactedBy } from '../../lib/capture/redaction-note.ts';
import { redactorFor } from '../../lib/redact/repository.ts';
import { journal } from '../support/capture.ts';
import { record, refOf, team } from './team.ts';

/** No rule takes this for a secret until a variable names it. */
const VALUE = randomBytes(16).toString('hex');
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;

function isTrusted(clone) {
  const head = { agent: 'claude-code', id: 's', commit: clone.git('rev-parse', refOf('s')) };
  return isRedactedBy(redactorFor(clone.dir, clone.env), head, readProgress(clone.repository, head)?.redacted);
}

test('a push need not scan what seals here redacted with the same rules and secrets', async () => {
  using crew = team();
  const { a, b } = crew;
  a.rules('heliotrope');
  a.write('.env', `API_TOKEN=${VALUE}\n`);
  await a.say('s', 'one');
  await a.say('s', 'two');
  assert.ok(isTrusted(a));
  await a.push();
  await b.pull();
  await b.say('s', 'three');
  assert.not.ok(isTrusted(b));
});

const CHANGES = {
  'a new pattern': [VALUE, (a) => a.rules(VALUE)],
  'a secret that is known only now': [VALUE, (a) => a.write('.env', `API_TOKEN=${VALUE}\n`)],
  'a password that is known only now': ['Summer-2026', (a) => a.write('.env', 'DB_PASSWORD=Summer-2026\n')],
};
for (const [change, [secret, apply]] of Object.entries(CHANGES)) {
  for (const goesOn of [false, true]) {
    test(`it scans for ${change}${goesOn ? ', also after another seal' : ''}`, async () => {
      using crew = team();
      const { a, remote } = crew;
      await a.say('s', `the title\n\n${'and more '.repeat(50)}\nlook at ${secret}`);
      assert.match(a.reachable(), secret);
      apply(a);
      if (goesOn) await a.say('s', 'go on');
      await a.push();
      assert.not.match(remote.reachable(), secret);
    });
  }
}

test('it scans what another program added, also after another seal', async () => {
  using crew = team();
  const { a, remote } = crew;
  await a.say('s', 'one');
  a.plant({ id: 's', parent: a.git('rev-parse', refOf('s')), records: [record('s', TOKEN, { kind: 'reply' })] });
  await a.say('s', 'two');
  assert.ok((await a.push()).sessions[0].redacted);
  assert.not.match(remote.reachable(), TOKEN);
});

test('it scans for a never-recorded path that was named between a hook and its seal', async () => {
  using crew = team();
  const { a, remote } = crew;
  const call = { tool_name: 'Read', tool_use_id: 'toolu_1', tool_input: { file_path: a.path('clients/acme.txt') } };
  journal(a, 'claude', 'tool-use', { session_id: 's', cwd: a.dir, ...call, tool_response: 'owes us money' });
  a.write('.libra.json', JSON.stringify({ redaction: { neverRecord: ['clients/'] } }));
  await a.say('s', 'hello');
  await a.push();
  assert.not.match(remote.reachable(), 'owes us money');
});

test.run();
