import { spawnSync } from 'node:child_process';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readPayload } from '../../lib/capture/read-payload.ts';
import { MAX_NESTING, MAX_PAYLOAD_BYTES } from '../../lib/model/limits.ts';
import { listJournal } from '../../lib/store/journal-reader.ts';
import { journal, ofKind } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertFsckClean, filesUnder } from './support.ts';

function read(project, text) {
  writeFileSync(project.path('payload'), text);
  const fd = openSync(project.path('payload'));
  try {
    return readPayload(fd);
  } finally {
    closeSync(fd);
  }
}

const nested = (depth, inner = '1') => '{"a":'.repeat(depth) + inner + '}'.repeat(depth);

test('nesting is refused one level past the limit, whatever the strings hold', () => {
  using project = sandbox({ commit: false });
  const tricky = fc.string({ unit: fc.constantFrom('"', '\\', '[', '{', '}', 'é') }).map(JSON.stringify);
  const property = fc.property(tricky, (text) => {
    const payload = (depth) => `{"text":${text},"rest":${nested(depth - 1, text)}}`;
    assert.equal(read(project, payload(MAX_NESTING)), JSON.parse(payload(MAX_NESTING)));
    assert.throws(() => read(project, payload(MAX_NESTING + 1)), /nests deeper than 200/);
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
  assert.throws(() => read(project, '['.repeat(2 ** 22)), /nests deeper than 200/);
});

test('a BOM and CRLF change nothing', () => {
  using project = sandbox({ commit: false });
  assert.equal(read(project, '\uFEFF{\r\n\t"a": 1\r\n}\r\n'), { a: 1 });
});

test('backslash paths in a transcript give the same files as plain ones', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  const write = {
    type: 'tool_use',
    id: 'a',
    name: 'Write',
    input: { file_path: 'c:\\work\\app\\src\\a.ts', content: '' },
  };
  session.append(session.line('assistant', [write], { cwd: 'C:\\work\\app' }).replace('\n', '\r\n'));
  await session.seal({ transcripts: [session.transcript], anyProject: true });
  assert.equal(ofKind((await session.read()).events, 'tool-use')[0].files, ['src/a.ts']);
});

test('a 6 MB payload and one nested to the limit are stored, and one past 64 MiB is refused', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project, { built: true });
  const content = 'a line of text\n'.repeat(200_000);
  const call = (id, tool_input, tool_response) => ({ tool_name: 'Write', tool_use_id: id, tool_input, tool_response });
  await session.hook('tool-use', call('large', { content }, { content }));
  await session.hook('tool-use', call('deep', JSON.parse(nested(MAX_NESTING - 1))));
  const refusal = await project.libra(['hooks', 'claude', 'tool-use'], { input: Buffer.alloc(MAX_PAYLOAD_BYTES + 1) });
  assert.equal([refusal.status, refusal.stderr.includes('larger than 64 MiB')], [1, true]);
  assert.equal(
    (await session.read()).events.map(({ tool }) => tool.id),
    ['large', 'deep'],
  );
});

test('no session id reaches outside its own ref and files', async () => {
  using project = sandbox();
  const outside = () =>
    Object.entries(filesUnder(project.root)).filter(
      ([path]) =>
        !/^project\/\.git\/(?:objects|libra\/\w+\/claude-code|libra\/snapshot-requests|refs\/libra\/traces\/claude-code\/[^/]+$)/.test(
          path,
        ),
    );
  const before = outside();
  const ids = ['../../../heads/main', '/etc/x', '..', 'a.lock', '--force', 'a\0b\nc', 'HEAD@{1}', 'C:\\x', '%2e', '😀'];
  for (const id of ids) {
    const session = Object.assign(new ClaudeSession(project), { id });
    await session.hook('prompt', { prompt: 'Hello' });
    assert.is((await session.read()).summary.id, id);
  }
  for (const session_id of ['x'.repeat(161), '\ud800']) {
    assert.throws(() => journal(project, 'claude', 'prompt', { session_id, prompt: '' }), /session id/);
  }
  assert.equal(
    outside().filter(([path]) => !path.endsWith('failures.log')),
    before,
  );
  assertFsckClean(project);
});

test("a transcript_path that is not the session's own transcript gives nothing and blocks nothing", async () => {
  using project = sandbox();
  const stranger = new ClaudeSession(project);
  stranger.append(stranger.line('user', 'private words'));
  project.write('../notes.txt', 'private words\n');
  spawnSync('mkfifo', [project.path('../pipe')]);
  const paths = [stranger.transcript, '../notes.txt', '../pipe', '/dev/zero', project.home, 'a\0b', 'x'.repeat(5000)];
  const session = new ClaudeSession(project);
  for (const transcript_path of paths) await session.hook('prompt', { prompt: 'Hello', transcript_path });
  await session.play('Its own');

  assert.equal(listJournal(project.repository), []);
  assert.is(ofKind((await session.read()).events, 'usage').length, 1);
  assert.not.match(project.everythingStored(), 'private words');
});

test.run();
