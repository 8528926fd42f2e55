import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { listTree } from '../../lib/support/files.ts';
import { sandbox } from '../support/sandbox.ts';

const flip = (bytes, at) => bytes.fill(bytes[at] ^ 1, at, at + 1);

const DAMAGE = {
  'a zeroed block': (bytes) => bytes.fill(0, bytes.length >> 3, bytes.length >> 2),
  'one flipped bit': (bytes) => flip(bytes, bytes.length >> 2),
  'a lost end': (bytes) => bytes.subarray(0, -2),
  'only zeros': (bytes) => bytes.fill(0),
  'no content': () => Buffer.alloc(0),
};

for (const [name, harm] of Object.entries(DAMAGE)) {
  test(`a code cache with ${name} is not run, and is written again`, async () => {
    using project = sandbox();
    const options = { env: { TMPDIR: project.home } };
    const runBoth = () => Promise.all([project.libra(['hooks'], options), project.libra(['--help'], options)]);
    const before = await runBoth();
    const files = listTree(`${project.home}/libra-code-${process.getuid()}`);
    const damaged = files.map((path) => harm(readFileSync(path)));
    for (const [index, path] of files.entries()) writeFileSync(path, damaged[index]);

    assert.equal(await runBoth(), before);

    assert.ok(files.length >= 2);
    for (const [index, path] of files.entries()) assert.not.ok(readFileSync(path).equals(damaged[index]), path);
  });
}

test.run();
