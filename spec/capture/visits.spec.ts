import { existsSync, readdirSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { isMidTurn } from '../../lib/capture/progress.ts';
import { sealAfterHook } from '../../lib/capture/sealer.ts';
import { changesOf } from '../../lib/capture/visits/changes.ts';
import { countUsage } from '../../lib/features/stats/count.ts';
import { countFrequencies } from '../../lib/features/stats/frequencies.ts';
import { AllRepositories } from '../../lib/sessions/all-repositories.ts';
import { cases } from '../agents/cases.ts';
import { sealersOf } from '../faults/support.ts';
import { claudePath, claudeRecords, jsonl, keepClaudeSession, storedIds } from '../import/support.ts';
import { ClaudeLog } from '../record/claude-code.ts';
import { CodexLog } from '../record/codex.ts';
import { machine } from '../setup/support.ts';
import { ofKind, readSession } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { eventually } from '../support/sandbox.ts';
import { repositoryAt, workspace } from '../support/workspace.ts';

// A session visits a repository if it was started elsewhere and changes it.

/** Claude Code with user-wide hooks. Each turn ends once its sealers have. */
class UserWideSession extends ClaudeSession {
  async hook(verb, { cwd = this.project.dir, ...fields }) {
    const input = JSON.stringify(this.payload({ cwd: this.movedTo ?? cwd, ...fields }));
    const env = { CLAUDE_PROJECT_DIR: this.project.dir };
    assert.is((await this.project.libra(['hooks', 'claude', verb, '--user-wide'], { input, env })).status, 0);
    if (verb === 'stop') await eventually(() => sealersOf(this.project).length === 0, 'the sealers');
  }
}

const enableGlobal = (project, ...folders) => project.json('enable', '--global', '--agent', 'claude-code', ...folders);
const promptsOf = ({ events }) => ofKind(events, 'prompt').map(({ text }) => text);
const tipsOf = (project) => project.git('for-each-ref', 'refs/libra');
const statusOf = async (project) => (await project.json('status')).agents.find(({ name }) => name === 'claude-code');

async function imported(project, id) {
  await importSessions(project.repository);
  return readSession(project, id);
}

test('a session above several repositories is recorded in each that it changes, with the turns that did', async () => {
  using code = workspace();
  const { api, web, docs } = code;
  docs.write('guide.md', 'The guide\n');
  await enableGlobal(code);
  const session = new UserWideSession(code);

  await session.play('Read the guide', (agent) => agent.shell('cd docs && git status && cat guide.md'));
  await session.play(
    'Add a route',
    (agent) => agent.write('api/src/route.js', 'export const route = "/orders";\n'),
    'Routed.',
  );
  session.movedTo = api.dir;
  await session.play('Add a page', (agent) => agent.shell("cd web && echo 'export const page = 1234;' > page.js"));
  await session.play('Rename both', async (agent) => {
    await agent.write('web/name.js', 'the name of the web app\n');
    await agent.write('api/name.js', 'the name of the api server\n');
  });

  const [inApi, inWeb] = [await readSession(api, session.id), await readSession(web, session.id)];
  assert.equal(promptsOf(inApi), ['Add a route', 'Rename both']);
  assert.equal(promptsOf(inWeb), ['Add a page', 'Rename both']);
  assert.equal([inApi.turns[0].replies[0].text, inApi.summary.branches], ['Routed.', ['main']]);
  assert.equal([inApi.summary.tokens.output, inWeb.summary.tokens.output], [25, 25]);
  assert.equal(
    inWeb.turns.flatMap(({ files }) => files),
    ['page.js', 'name.js'],
  );
  assert.not.match(api.everythingStored(), /name of the web app|1234;|The guide/);
  assert.not.match(web.everythingStored(), /name of the api server|orders/);
  assert.is((await api.json('blame', 'src/route.js')).lines[0].session_id, session.id);
  assert.is((await web.json('blame', 'page.js')).lines[0].session_id, session.id);
  assert.equal(ofKind(inApi.events, 'checkpoint'), []);
  assert.not(existsSync(docs.path('.git/libra')));

  const tips = tipsOf(api);
  assert.is((await api.json('import')).imported, 0);
  assert.is((await api.json('import', '--path', session.transcript)).imported, 0);
  assert.equal([tipsOf(api), (await statusOf(api)).missed], [tips, []]);
});

test('a repository that is not enabled, or has opted out, gets nothing', async () => {
  using code = workspace();
  const { api, web, docs } = code;
  await enableGlobal(code, api.dir, web.dir);
  await web.json('disable', '--local');
  const session = await new UserWideSession(code).play('Change all', async (agent) => {
    for (const name of ['api', 'web', 'docs']) await agent.write(`${name}/a.js`, 'a\n');
  });

  assert.equal([api, web, docs].map(storedIds), [[session.id], [], []]);
  assert.not(existsSync(docs.path('.git/libra')));
  assert.not.match(readdirSync(web.path('.git/libra'), { recursive: true }).join(), session.id);
});

test('a session that starts in an opted-out clone is recorded nowhere', async () => {
  using code = workspace();
  const { api, web } = code;
  await enableGlobal(code);
  await web.json('disable', '--local');
  await new UserWideSession(web).play('Change the api', (agent) => agent.write('../api/a.js', 'a\n'));

  assert.is((await api.json('import')).imported, 0);
  assert.equal([api, web].map(storedIds), [[], []]);
});

test('a session in a repository that is not recorded is followed only once it names another', async () => {
  using code = workspace();
  const { api, web } = code;
  await enableGlobal(code, api.dir);
  const session = await new UserWideSession(web).play('Stay here', (agent) => agent.write('src/a.js', 'a\n'));
  assert.not(existsSync(`${code.home}/.config/libra/followed`));

  await session.play('Go there', (agent) => agent.shell('git -C ../api commit --quiet --allow-empty -m Work'));
  assert.equal(promptsOf(await readSession(api, session.id)), ['Go there']);
  assert.not(existsSync(web.path('.git/libra')));
});

test("with project hooks alone, a sibling gets its turns under its own rules, and the session's home gets all", async () => {
  using code = workspace();
  const { api, web } = code;
  api.write('.libra.json', JSON.stringify({ redaction: { patterns: ['ACME-\\d+'] } }));
  for (const project of [api, web]) await project.json('enable', '--agent', 'claude-code');
  const session = await new UserWideSession(web).play('Only here', (agent) => agent.write('a.js', 'of the web app\n'));
  await session.play('Fix ACME-1234', async (agent) => {
    await agent.shell('node -p "fs.readFileSync(process.argv[1], \'utf8\')" a.js');
    await agent.write('../api/a.js', 'of the api server\n');
  });

  assert.equal(promptsOf(await readSession(web, session.id)), ['Only here', 'Fix ACME-1234']);
  assert.match(promptsOf(await readSession(api, session.id)).join(), /^Fix \[REDACTED[^,]*$/);
  assert.not.match(api.everythingStored(), /ACME-1234|of the web app|Only here/);
  assert.not.match(web.git('log', '--patch', '--glob=refs/libra'), 'of the api server');
});

test('the rules and secrets of where a session started apply to its visit too', async () => {
  using code = workspace();
  const { api, web } = code;
  web.write('.libra.json', JSON.stringify({ redaction: { patterns: ['heliotrope'] } }));
  web.write('.env', 'DB_PASSWORD=Summer-2026\n');
  await enableGlobal(code);
  await new UserWideSession(web).play('Try heliotrope, Summer-2026', (agent) => agent.write('../api/a.js', 'a\n'));
  await new UserWideSession(code).play('Try Summer-2026', (agent) => agent.write('api/b.js', 'b\n'));

  assert.is(storedIds(api).length, 2);
  assert.not.match(api.everythingStored(), /heliotrope|Summer-2026/);
});

test('a private session is so in each repository that it has changed or goes on to change', async () => {
  using code = workspace();
  const { api, web, docs } = code;
  const isPrivate = async (project) => (await project.sessions())[0].private;
  await enableGlobal(code);
  const session = await new UserWideSession(code).play('One', (agent) => agent.shell('touch api/a web/a'));
  await api.json('session', 'private', session.id);
  assert.is(await isPrivate(web), true);

  await session.play('Two', (agent) => agent.shell('touch docs/a'));
  assert.is(await isPrivate(docs), true);
  await api.json('session', 'private', session.id, '--off');
  assert.is(await isPrivate(web), false);
});

test("a visit's turn is running for as long as it is where the session started", async () => {
  using code = workspace();
  const { api, web } = code;
  await enableGlobal(code);
  const session = new ClaudeSession(web);
  const key = { agent: 'claude-code', id: session.id };
  await session.prompt('Delegate');
  await session.write('../api/a.js', 'a\n');
  await session.hook('subagent-end', { agent_id: 'first' });
  await sealAfterHook(web.repository, key);
  assert.ok(isMidTurn(api.repository, key));

  await session.stop();
  await sealAfterHook(web.repository, key);
  assert.not(isMidTurn(api.repository, key));
});

test('turns from while a clone had opted out reach neither it nor another once it opts in again', async () => {
  using code = workspace();
  const { api, web } = code;
  await enableGlobal(code);
  await web.json('disable', '--local');
  const [above, inside] = [new UserWideSession(code), new UserWideSession(web)];
  await above.play('Off the record', (agent) => agent.shell('touch web/a'));
  await inside.play('Off the record', (agent) => agent.shell('touch ../api/a'));
  await web.json('enable', 'claude-code');
  await above.play('Back above', (agent) => agent.shell('touch web/b'));
  await inside.play('Back inside', (agent) => agent.shell('touch ../api/b'));

  assert.equal(promptsOf(await readSession(web, above.id)), ['Back above']);
  for (const project of [api, web]) assert.equal(promptsOf(await readSession(project, inside.id)), ['Back inside']);
});

test('--all-repos counts a session once, and its files in each repository', async () => {
  using code = workspace();
  await enableGlobal(code);
  await new UserWideSession(code.web).play('Both', async (agent) => {
    await agent.write('page.js', 'a\n');
    await agent.write('../api/route.js', 'a\n');
  });

  using all = await AllRepositories.open(code.env);
  const { files, tools } = await countFrequencies(all, {}, await countUsage(all, {}));
  assert.equal(
    files.map(({ name }) => name),
    ['api/route.js', 'web/page.js'],
  );
  assert.equal(tools, [{ name: 'Write', times: 2, sessions: 1 }]);
});

test('with no hooks, status and doctor name a visitor, and import gets it', async () => {
  using code = workspace();
  const { api, web } = code;
  await api.json('enable', '--agent', 'claude-code');
  const write = (say, file_path) => say.tool('Write', { file_path, content: 'a\n' }, 'File created.');
  const keep = (id, cwd, calls) =>
    keepClaudeSession(code, id, { cwd, build: (say) => [say.prompt(id), ...calls(say), say.reply('Done.')] });
  keep('above', code.dir, (say) => write(say, api.path('a.js')));
  keep('beside', web.dir, (say) => write(say, '../api/b.js'));
  keep('reader', code.dir, (say) => say.tool('Read', { file_path: api.path('a.js') }, 'a'));
  keep('refused', code.dir, (say) => {
    const [call, result] = write(say, api.path('c.js'));
    result.message.content[0].is_error = true;
    return [call, result];
  });

  const { state, missed } = await statusOf(api);
  assert.equal(
    [state, missed.map(({ id, started_in }) => [id, started_in]).sort()],
    [
      'attention',
      [
        ['above', code.dir],
        ['beside', web.dir],
      ],
    ],
  );
  assert.match((await api.libra(['status'])).stdout, /missed +2 sessions, last .* started in /);
  assert.match((await api.libra(['doctor'])).stdout, '2 sessions changed this repository unrecorded');
  assert.is((await api.libra(['doctor', '--repair'])).status, 0);
  assert.equal([storedIds(api), (await statusOf(api)).missed], [['above', 'beside'], []]);
});

test('a turn that changes the repository after its start was passed over is stored whole', async () => {
  using code = workspace();
  const log = new ClaudeLog(code).prompt('One').shell('touch api/a', '').reply('Done.');
  log.prompt('Two').reply('No.').prompt('Three').reply('Looking.').save();
  assert.equal(promptsOf(await imported(code.api, log.id)), ['One']);

  log.shell('rm api/a', '').reply('Removed.').save();
  const session = await imported(code.api, log.id);
  assert.equal(promptsOf(session), ['One', 'Three']);
  assert.equal(
    session.turns[1].replies.map(({ text }) => text),
    ['Looking.', 'Removed.'],
  );
  assert.is(session.summary.tokens.output, 25);
});

test("a subagent's change counts for the turn that started it", async () => {
  using code = workspace();
  const say = claudeRecords('main', code.dir);
  const first = [say.prompt('Think'), say.reply('Thought.'), say.prompt('Delegate')];
  const work = say.tool('Write', { file_path: code.api.path('a.js'), content: 'a' }, '', {
    isSidechain: true,
    agentId: 'a1',
  });
  code.write(claudePath(code, code.dir, 'main'), jsonl([...first, say.reply('Done.'), say.prompt('Rest')]));
  code.write(claudePath(code, code.dir, 'main/subagents/agent-a1'), jsonl(work));

  const session = await imported(code.api, 'main');
  assert.equal([promptsOf(session), session.turns[0].files], [['Delegate'], ['a.js']]);
});

test('a count of turns taken back, and a name, take no account of the turns that are left out', async () => {
  using code = workspace();
  const log = new CodexLog(code);
  const change = (prompt, workdir) => {
    const call = { name: 'exec_command', call_id: prompt, arguments: JSON.stringify({ cmd: 'npm install', workdir }) };
    log.prompt(prompt).add('response_item', { type: 'function_call', ...call });
  };
  change('One', 'api');
  change('Two', 'api');
  change('Three', 'web');
  log.takeBack(2).name('The web launch');
  change('Four', 'api');
  log.save();

  const { turns, summary } = await imported(code.api, log.id);
  assert.equal(
    turns.map(({ prompt, withdrawn }) => [prompt.text, withdrawn]),
    [
      ['One', false],
      ['Two', true],
      ['Four', false],
    ],
  );
  assert.not.match(summary.title, 'launch');
});

test('nothing that a turn saw of another repository is stored', async () => {
  using code = workspace();
  const patch = '*** Begin Patch\n*** Add File: a.js\n+THEIRS\n*** End Patch';
  const commands = [
    'grep -r key .',
    'cat */a.js',
    'npm --prefix web test',
    'for d in api web; do (cd $d; cat a.js); done',
  ];
  const build = (say) => [
    say.prompt('Compare'),
    ...commands.flatMap((command) => say.tool('Bash', { command }, 'THEIRS')),
    ...say.tool('Bash', { command: "git -C web apply <<'EOF'\n--- a/a.js\n+++ b/a.js\n@@ -0,0 +1 @@\n+THEIRS\nEOF" }),
    ...say.tool('Grep', { pattern: 'key' }, 'web/a.js:1:THEIRS'),
    ...say.tool('Bash', { command: 'cd api && npm test' }, 'OURS'),
  ];
  keepClaudeSession(code, 'both', { build });
  const log = new CodexLog(code.api).prompt('Patch both');
  const input = patch.replace('a.js', '../web/a.js').replace('*** End', '*** Add File: a.js\n+PATCHED\n*** End');
  log.add('response_item', { type: 'custom_tool_call', name: 'apply_patch', call_id: 'a', input });
  const cmd = `cd ../web && apply_patch <<'EOF'\n${patch}\nEOF`;
  log.add('response_item', {
    type: 'function_call',
    name: 'exec_command',
    call_id: 'b',
    arguments: JSON.stringify({ cmd }),
  });
  log.save();

  await importSessions(code.api.repository);
  const stored = code.api.everythingStored();
  assert.not.match(stored, 'THEIRS');
  for (const text of ['OURS', 'PATCHED']) assert.match(stored, text);
});

const COMMANDS = {
  'cd api && npm install': true,
  'git -C api commit -am Work': true,
  'cd api; git stash': true,
  'sed -i s/a/b/ api/a.js': true,
  'cat > api/a.js <<EOF\na\nEOF': true,
  'cp web/a.js api/': true,
  'mv api/a.js web/': true,
  'rm -rf api/dist': true,
  'make -C api': true,
  'npx prettier --write api/src': true,
  'find api -name "*.log" -delete': true,
  'for d in web api; do (cd $d && npm update); done': true,
  'for d in */; do git -C "$d" pull; done': true,
  'bash -lc "cd api && cargo fmt"': true,
  'Set-Location api; Remove-Item a.js': true,
  'cd api': false,
  'cd api && ls -la && cat a.js | head -5 && git log --oneline | wc -l': false,
  'git -C api diff > /dev/null; git -C api stash list': false,
  'cd api && if [ -f a ]; then echo yes; fi': false,
  'for d in */; do git -C "$d" status; done': false,
  'cp api/a.js web/': false,
  'cd api && cat a.js > ../web/a.js': false,
  '(cd api; rg key); npm install': false,
  'grep -C 3 key api/a.js': false,
  'find api -name "*.js" | xargs grep key': false,
  'node api/scripts/list.js': false,
};

test('a command changes a repository unless it is known only to look', () => {
  using code = workspace();
  for (const [command, expected] of Object.entries(COMMANDS)) {
    const { files, targets } = changesOf(
      'claude-code',
      { name: 'Bash', input: { command } },
      { cwd: code.dir, home: code.home },
    );
    assert.is(
      [...files, ...targets].some((path) => `${path}/`.startsWith(`${code.api.dir}/`)),
      expected,
      command,
    );
  }
});

for (const { agent, turn, play } of cases.filter((one) => one.agent.transcripts)) {
  test(`${agent.name}: a recorded turn reaches the other repository that it changes`, async () => {
    using project = machine();
    const inner = repositoryAt(project, 'inner');
    for (const one of [project, inner]) await one.json('enable', '--agent', agent.name);
    const id = await play(project, { edit: (text) => text.replaceAll(turn.file, `inner/${turn.file}`) });

    await sealAfterHook(project.repository, { agent: agent.name, id });

    // A plugin's hooks start sealers of their own, and may still be on their way.
    await eventually(() => storedIds(inner).length > 0, 'the visit');
    const { events, turns } = await readSession(inner, id);
    assert.match(turns[0].prompt.text.replace('inner/', ''), turn.prompt);
    assert.ok(turns[0].files.includes(turn.file));
    assert.ok(ofKind(events, 'reply').some(({ text }) => text.replace('inner/', '').includes(turn.reply)));
  });
}

test.run();
