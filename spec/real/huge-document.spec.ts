import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';

const ENDING = '\n  ]\n}\n';

const message = (id, role, content) => JSON.stringify({ id, role, content, ts: 1.8e12 }, undefined, 2);
const prompt = (text) => message(text, 'user', `<user_input mode="act">${text}</user_input>`);

test('a document of 500 MB is imported in a small heap, and one more turn adds only that turn', async () => {
  using project = sandbox();
  const path = project.path('../one.messages.json');
  project.write(path, `{\n  "agent": "lead",\n  "sessionId": "one",\n  "messages": [\n${prompt('First')}`);
  const attachment = [{ type: 'file', path: 'a.txt', content: 'A line of "text".\n'.repeat(48_000) }];
  for (let count = 0; count < 500; count++) appendFileSync(path, `,\n${message(`m${count}`, 'user', attachment)}`);
  const importWith = async (text) => {
    appendFileSync(path, `,\n${prompt(text)}${ENDING}`);
    const env = { NODE_OPTIONS: '--max-old-space-size=100' };
    const { status, stderr } = await project.libra(['import', '--path', path], { env });
    assert.is(status, 0, stderr);
    truncateSync(path, statSync(path).size - ENDING.length);
    return project.git('show', '--format=', 'refs/libra/traces/cline/one', '--', '*.jsonl').match(/"text":"\w+"/g);
  };

  assert.equal(await importWith('Second'), ['"text":"Second"']);
  assert.equal(await importWith('Third'), ['"text":"Third"']);
  assert.is((await project.json('session', 'show', 'one')).session.turns, 3);
});

test.run();
