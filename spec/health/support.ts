import { rmSync, symlinkSync } from 'node:fs';
import * as assert from 'uvu/assert';
import { PROBE_VARIABLE } from '../../lib/capture/probe.ts';
import { diagnose } from '../../lib/features/health/doctor.ts';
import { enable, machine, writeScript } from '../setup/support.ts';
import { LIBRA } from '../support/sandbox.ts';

export function withNode(project) {
  symlinkSync(process.execPath, project.path('../bin/node'));
  return project;
}

/** For specs of anything but the probe: the `libra` on its PATH answers one without the cost of starting Node. */
export async function enabled(agent = 'claude-code') {
  const project = machine();
  rmSync(project.path('../bin/libra'));
  writeScript(project, '../bin/libra', `echo '{"script":"libra"}' > "$${PROBE_VARIABLE}"`);
  await enable(project, [agent]);
  return project;
}

/** Each problem as its message and then its hint. */
export async function problems(project, { repair = false } = {}) {
  const { checks } = await diagnose(project.repository, [process.execPath, LIBRA], repair);
  return checks.filter(({ ok }) => !ok).map(({ message, hint }) => `${message}. ${hint}`);
}

/** Doctor finds exactly these problems, and none after a repair. */
export async function assertRepairs(project, ...expected) {
  const found = await problems(project);
  assert.is(found.length, expected.length, found.join('\n'));
  for (const [index, pattern] of expected.entries()) assert.match(found[index], pattern, found[index]);
  assert.equal(await problems(project, { repair: true }), []);
}
