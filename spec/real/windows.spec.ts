import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { openRig } from './windows/rig.ts';
import { scenarios } from './windows/scenarios.ts';

// `SCENARIO=pattern npm test -- --real windows.spec` runs the scenarios whose names match.

const rig = await openRig();
test.after(() => rig[Symbol.dispose]());

for (const name of Object.keys(scenarios).filter((one) => new RegExp(process.env.SCENARIO ?? '').test(one))) {
  test(`on Windows, ${name}`, async () => {
    const { status, output } = await rig.play(name);
    assert.is(status, 0, output);
  });
}

test.run();
