import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { trustHash } from '../../lib/agents/codex/install-trust.ts';
import { CONFIG, editJson, group, HOOKS } from '../setup/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { drive } from './drivers/drive.ts';

const command = 'echo ran >> "$HOME/theirs"';
const [handler] = group(command).hooks;
const PLACES = {
  "after libra's group": ['1:0', (groups) => groups.push(group(command))],
  "inside libra's group": ['0:1', (groups) => groups[0].hooks.push(handler)],
};

for (const [where, [position, add]] of Object.entries(PLACES)) {
  test(`the real Codex still runs another tool's hook that was ${where} once libra is disabled`, async () => {
    using project = sandbox();
    await project.json('agent', 'enable', '--agent', 'codex');
    editJson(project, HOOKS, ({ hooks }) => add(hooks.Stop));
    const table = `[hooks.state."${project.path(HOOKS)}:stop:${String(position)}"]`;
    project.write(
      CONFIG,
      `${project.read(CONFIG)}${table}\ntrusted_hash = "${trustHash({ event: 'Stop', command, handler })}"\n`,
    );

    await project.json('agent', 'disable');
    await drive('codex', project, { prompt: 'Go on' });

    assert.is(project.read('../home/theirs'), 'ran\n');
    assert.not.match(project.read(HOOKS), 'libra');
  });
}

test.run();
