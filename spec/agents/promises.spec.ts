import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { viewTool } from '../../lib/agents/registry.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { stamp } from '../../lib/capture/stamp.ts';
import { inspectAgent } from '../../lib/install/inspect.ts';
import { createRedactor } from '../../lib/redact/redactor.ts';
import { machine, snapshot } from '../setup/support.ts';
import { journal, now, ofKind, readSession, seal } from '../support/capture.ts';
import { cases } from './cases.ts';

// What libra promises of every agent. `AGENT=name npm test -- promises` checks one.

const SECRET = ['ghp', 'k3Jd8sLq0Zx7Vb2Nm5Tc9Wr4Yh6Fp1Ga8Ue3'].join('_');

const SHELL_GUARDS = {
  'cat .env': 'credential-file',
  'source .env; printenv': 'credential-file',
  'cat .env; npm test': 'credential-lines',
  'cat .env | cut -d= -f2; npm test': 'credential-file',
  'export $(grep -v "^#" .env | xargs) && npm test': undefined,
  'grep -q KEY .env && npm test': undefined,
  "env A=1 bash -c 'cd customers && head a.txt'": 'never-record',
  '(cd customers); cat a.txt': undefined,
  'cd src && cat customers/a.txt': undefined,
  'Select-String -Pattern a -Path customers\\a.txt': 'never-record',
  'cat "re\u0301sume\u0301 1.txt"': 'never-record',
};

const USERS_OWN = '{\r\n\t"theme": "café"\r\n}';

const kindsOf = ({ events }) => events.map(({ kind }) => kind).sort();

function assertIsTurn({ summary, events }, { prompt, file, reply, failed, tokens, hasModel = true }) {
  assert.is(Boolean(summary.model), hasModel);
  assert.is(ofKind(events, 'prompt').filter(({ text }) => text.startsWith(prompt)).length, 1);
  assert.is(ofKind(events, 'reply').filter(({ text }) => text.includes(reply)).length, 1);
  const calls = ofKind(events, 'tool-use').map((event) => ({ ...event, ...viewTool(summary.agent, event.tool) }));
  const [written] = calls.filter(({ action }) => action === 'edit');
  assert.equal([written.files, Boolean(written.edits[0].after)], [[file], true]);
  assert.equal(
    calls.filter(({ tool }) => tool.failed).map(({ tool }) => tool.name),
    failed,
  );
  assert.equal(summary.tokens, tokens);
}

/** Each way in which the agent's tools can show or write a file, with `text` as what the file holds. */
function callsOn(path, text, { shell, read, write }) {
  return [
    shell && { ...shell(`cat ${path}`), output: `${text} shown` },
    shell && { ...shell(`cat > ${path} <<'EOF'\n${text} piped\nEOF`), output: '' },
    read && { ...read(path), output: `${text} read` },
    write && { ...write(path, `${text} written`), output: 'Done.' },
  ].filter(Boolean);
}

for (const { agent, turn, tools, play, playCalls, trust } of cases) {
  const { name } = agent;
  if ((process.env.AGENT ?? name) !== name) continue;

  async function enabled() {
    const project = machine();
    trust?.(project);
    await project.json('agent', 'enable', '--agent', name);
    return project;
  }

  async function sealed(project, id) {
    await seal(project, name, id);
    return readSession(project, id);
  }

  test(`${name}: a recorded turn becomes a session, less its secret`, async () => {
    using project = await enabled();
    const edit = (text) => text.replaceAll(turn.prompt, `${turn.prompt} ${SECRET}`);
    const session = await sealed(project, await play(project, { edit }));

    assertIsTurn(session, turn);
    assert.equal([session.summary.agent, session.summary.branches], [name, ['main']]);
    assert.match(project.reachable(), `${turn.prompt} [REDACTED`);
    assert.not.match(project.everythingStored(), SECRET.slice(4));
  });

  test(`${name}: each thing is stored once, however often it is delivered, sealed or imported`, async () => {
    using project = await enabled();
    const id = await play(project);
    const once = kindsOf(await sealed(project, id));
    assert.equal(kindsOf(await sealed(project, id)), once);
    await importSessions(project.repository);
    assert.equal(kindsOf(await readSession(project, id)), once);

    using twice = await enabled();
    assert.equal(kindsOf(await sealed(twice, await play(twice, { deliveries: 2 }))), once);
  });

  if (!agent.importNeedsPath) {
    test(`${name}: a turn that no hook saw is imported, less its secret`, async () => {
      using project = await enabled();
      await play(project, { edit: (text) => text.replaceAll(turn.prompt, `${turn.prompt} ${SECRET}`), deliveries: 0 });
      await importSessions(project.repository);

      const { sessions } = await project.json('session', 'list');
      assert.is(sessions.length, 1);
      assertIsTurn(await readSession(project, sessions[0].id), { ...turn, ...turn.imported });
      assert.not.match(project.everythingStored(), SECRET.slice(4));
    });
  }

  test(`${name}: guarded, ignored and outside files keep their path and lose their content`, async () => {
    using project = await enabled();
    project.write('.gitignore', 'dumps/\n');
    project.write('.libra.json', JSON.stringify({ redaction: { neverRecord: ['/customers/'] } }));
    const withheld = ['.env', 'customers/a.txt', 'dumps/a.csv', '../home/notes/medical.txt'];
    const kept = callsOn(project.path('src/a.txt'), 'public text', tools);
    const calls = withheld
      .flatMap((path) => [path, project.path(path)])
      .flatMap((path) => callsOn(path, 'NOTE=private text', tools))
      .concat(kept)
      .map((call, index) => ({ id: `call${index}`, ...call }));
    await seal(project, name, await playCalls(project, calls));

    const stored = project.reachable();
    assert.equal(stored.match(/.{0,80}private text.{10}/g), null);
    assert.is(new Set(stored.match(/public text \w+/g)).size, kept.length);
    for (const path of ['customers/a.txt', 'dumps/a.csv', '~/notes/medical.txt']) assert.match(stored, path);
  });

  test(`${name}: the guards understand its shell commands`, () => {
    const redactor = createRedactor({ workTree: '/repo', neverRecord: ['/customers/', 'résumé [!x]*'] });
    const context = { session: { agent: name, id: 's' }, source: 'hook', roots: ['/repo'], redactor };
    for (const [command, guard] of Object.entries(SHELL_GUARDS)) {
      const tool = { id: '1', ...tools.shell(command) };
      assert.is(stamp({ kind: 'tool-use', tool, cwd: '/repo' }, context, now()).guard, guard, command);
    }
  });

  test(`${name}: a payload needs its session's id, and no installed hook can fail or hold up a tool`, async () => {
    using project = await enabled();
    assert.throws(
      () => journal(project, name, 'stop', { anything: 1 }),
      ({ code }) => code === 'bad-payload',
    );

    const { hooks, findings, ...inspection } = await inspectAgent(agent, project.repository);
    assert.equal([inspection.enabled, findings], [true, []]);
    assert.equal(
      hooks.filter(
        ({ event, command, async }) =>
          !/\|\| true( \\'; \})?$/.test(command) || (/^pretooluse$/i.test(event) && !async),
      ),
      [],
    );
  });

  const installer = await agent.installer();
  for (const scope of [[], ['--local'], ...(installer.user ? [['--global']] : [])]) {
    test(`${name}: ${['enable', ...scope].join(' ')} can be repeated, and disable gives back every byte`, async () => {
      using project = machine({ commit: false });
      const isGlobal = scope.includes('--global');
      const mcp = (isGlobal ? installer.user : installer).mcp ? ['--mcp'] : [];
      const enable = () => project.json('enable', '--agent', name, ...scope, ...mcp);

      async function roundTrip() {
        const original = snapshot(project);
        const { files } = await enable();
        const installed = snapshot(project);
        assert.not.equal(installed, original);
        if (scope.length > 0) assert.is(project.git('status', '--porcelain'), '');
        await enable();
        assert.equal(snapshot(project), installed);
        await project.json('disable', ...(isGlobal ? scope : []));
        assert.equal(snapshot(project), original);
        return files;
      }

      for (const { path } of await roundTrip()) if (path.endsWith('.json')) project.write(path, USERS_OWN);
      await roundTrip();
    });
  }
}

test.run();
