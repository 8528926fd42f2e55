import { existsSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { target as namedMap } from '../../lib/agents/antigravity/target.ts';
import { target as flat } from '../../lib/agents/copilot/target.ts';
import { hookFileInstaller } from '../../lib/agents/install-hook-file.ts';
import { pluginInstaller } from '../../lib/agents/install-plugin.ts';
import { agents } from '../../lib/agents/registry.ts';
import { applyPlan } from '../../lib/hookfile/apply.ts';
import { Plan } from '../../lib/hookfile/plan.ts';
import { isRecorded } from '../../lib/settings/recorded.ts';
import { enable, failure, machine, snapshot } from './support.ts';

const path = '.tool/hooks/file';
const fromData = (format, ...events) =>
  hookFileInstaller({
    provider: 'tool',
    path,
    format,
    shell: { kind: 'posix' },
    subscriptions: events.map((event) => ({ event, verb: 'stop' })),
  });
const plugin = pluginInstaller({
  provider: 'tool',
  path,
  subscriptions: [{ event: 'stop', verb: 'stop' }],
  source: (sender) => sender,
});

async function apply(step) {
  const plan = new Plan();
  await step(plan);
  applyPlan(plan);
}

const CASES = {
  'a flat file': [
    fromData(flat, 'postToolUse', 'agentStop'),
    [undefined, '{}', '{"version":1,"disableAllHooks":false}'],
  ],
  'a named map': [fromData(namedMap, 'PostToolUse', 'Stop'), [undefined, '{"theirs": {"Stop": []}}\n']],
  'a plugin': [plugin, [undefined, '']],
};

for (const [name, [installer, originals]] of Object.entries(CASES)) {
  test(`an installer made from data installs and removes ${name}`, async () => {
    for (const text of originals) {
      using project = machine({ commit: false });
      const { repository } = project;
      if (text !== undefined) project.write(path, text);
      const original = snapshot(project);
      for (const local of [false, true]) {
        await apply((plan) => installer.enable(plan, repository, { local }));
        const { hooks: _, ...inspection } = await installer.inspect(new Plan(), repository);
        assert.equal(inspection, { enabled: true, local, findings: [] });
        assert.is(project.git('status', '--porcelain'), local ? '' : '?? .tool/');
      }
      await apply((plan) => installer.disable(plan, repository));
      assert.equal(snapshot(project), original);
    }
  });
}

test("a plugin file of the user's is never overwritten", async () => {
  using project = machine({ commit: false });
  project.write(path, 'mine');
  assert.is((await failure(plugin.enable(new Plan(), project.repository, {}))).code, 'file-in-the-way');
});

test('a file that changes under a plan is kept, and the edits before it are undone', async () => {
  using project = machine({ commit: false });
  const error = await failure(
    apply((plan) => {
      for (const name of ['first', 'second']) plan.write(project.path(name), 'planned');
      project.write('second', 'theirs');
    }),
  );
  assert.is(error.code, 'write-failed');
  assert.not(existsSync(project.path('first')));
  assert.is(project.read('second'), 'theirs');
});

test('each agent names the file that its installer writes, by which a visit finds the repository enabled', async () => {
  using project = machine({ commit: false });
  const recorded = () => agents.filter((agent) => isRecorded(project.repository, agent, project.env));
  assert.equal(recorded(), []);
  const names = agents.map(({ name }) => name);
  await enable(project, names);
  assert.equal(
    recorded().map(({ name }) => name),
    names,
  );
});

test.run();
