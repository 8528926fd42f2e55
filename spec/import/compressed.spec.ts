import { writeFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { CodexLog } from '../record/codex.ts';
import { readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { jsonl } from './support.ts';

const BLOCK_BYTES = 100_000;

/** A Zstandard frame of uncompressed blocks, with a window of 2 to the power of `windowLog` bytes. */
function zstd(text, windowLog = 17) {
  const bytes = Buffer.from(text);
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3])];
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
    const block = bytes.subarray(start, start + BLOCK_BYTES);
    const header = Buffer.alloc(3);
    header.writeUIntLE(block.length * 8 + Number(start + BLOCK_BYTES >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

function compress(project, log, pack = zstd) {
  project.write(log.path, '');
  writeFileSync(`${log.path}.zst`, pack(jsonl(log.records)));
}

test('a compressed rollout that takes several seals is read whole, and adds nothing to its plain form', async () => {
  using project = sandbox();
  const log = new CodexLog(project).prompt('First').reply('Done.').save();
  await importSessions(project.repository);
  for (let turn = 0; turn < 20; turn++) log.add('world_state', { padding: 'x'.repeat(1e6) }).prompt(`Turn ${turn}`);
  compress(project, log);

  assert.is((await importSessions(project.repository)).imported, 1);

  assert.is((await readSession(project, log.id)).summary.turns, 21);
  assert.is((await importSessions(project.repository)).unchanged, 1);
});

const BAD = {
  'cut short': [(text) => zstd(text).subarray(0, 100), /damaged or cut short/],
  'not compressed': [(text) => text, /damaged or cut short/],
  'too greedy': [(text) => zstd(text, 30), /over 128 MiB/],
};

for (const [fault, [pack, reason]] of Object.entries(BAD)) {
  test(`a compressed rollout that is ${fault} fails, and says why`, async () => {
    using project = sandbox();
    compress(project, new CodexLog(project).prompt('First'), pack);
    const { unchanged, failed } = await importSessions(project.repository);
    assert.is(unchanged, 0);
    assert.match(failed[0].message, reason);
  });
}

test.run();
