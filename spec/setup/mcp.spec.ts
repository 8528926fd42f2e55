import { existsSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { agents } from '../../lib/agents/registry.ts';
import { CONFIG, editJson, machine, readJson, snapshot } from './support.ts';

const COMMON = '.mcp.json';
const OPENCODE = '.opencode/opencode.json';
const ALL = agents.map(({ name }) => name);
const WITH_SERVER = ALL.filter((name) => name !== 'cline');
const THEIRS = '"db": {"command": "db-server"}';

const registered = async (project) =>
  (await project.json('status')).agents.filter(({ mcp }) => mcp).map(({ name }) => name);

const FILES = {
  'no files': {},
  'empty files and sections': { [COMMON]: '{"mcpServers": { }}', [OPENCODE]: '', [CONFIG]: '' },
  "others' servers, comments, a BOM and CRLF": {
    [COMMON]: `\ufeff{\r\n\t"mcpServers": {\r\n\t\t${THEIRS}\r\n\t},\r\n\t"a": 1\r\n}`,
    [OPENCODE]: `// mine\n{\n  "mcp": {\n    ${THEIRS} // kept\n  }\n}\n`,
    [CONFIG]: '\ufeff# mine\r\n[mcp_servers.db]\r\ncommand = "db-server" # kept\r\n',
  },
  'servers in an inline table': { [CONFIG]: 'mcp_servers = { db = { command = "db-server" } }\n' },
};

for (const [what, files] of Object.entries(FILES)) {
  test(`with ${what}, enabling again changes nothing and disable gives back every byte`, async () => {
    using project = machine();
    for (const [path, text] of Object.entries(files)) project.write(path, text);
    const before = snapshot(project);

    assert.equal((await project.json('enable', '--mcp', ...ALL)).mcp, WITH_SERVER);
    assert.equal((await project.json('enable', '--mcp', ...ALL)).files, []);
    assert.equal((await project.json('enable', ...ALL)).files, []);
    for (const path of [COMMON, OPENCODE]) assert.not.match(project.read(path), /\/tmp|\/home|\.cjs/);
    await project.json('disable');

    assert.equal(snapshot(project), before);
  });
}

test('a file that cannot take the server stops enable --mcp, and no other command', async () => {
  const cases = [
    [COMMON, '{"mcpServers": ', 'cannot parse'],
    [COMMON, '{"mcpServers": []}', '"mcpServers" is not an object'],
    [COMMON, `{${THEIRS}}`, 'its servers are not under "mcpServers"'],
    [COMMON, '{"mcpServers": {"libra": {"command": "scales"}}}', 'another MCP server named "libra"'],
    [CONFIG, '[mcp_servers.libra]\ncommand = "scales"\n', 'another MCP server named "libra"'],
    ['.github/mcp.json', `{"mcpServers": {${THEIRS}}}`, 'would be read in place of .github/mcp.json'],
  ];
  for (const [path, text, words] of cases) {
    using project = machine();
    project.write(path, text);
    const before = snapshot(project);

    assert.match((await project.libra(['enable', '--mcp', 'codex', 'claude-code'])).stderr, words);
    assert.equal(snapshot(project), before);

    assert.equal((await project.json('enable', 'codex', 'claude-code')).warnings, []);
    await project.json('disable');
    assert.equal(snapshot(project), before);
  }
});

test('an entry for libra that the user wrote stays theirs', async () => {
  using project = machine();
  project.write(COMMON, '{"mcpServers": {"libra": {"command": "npx", "args": ["libra", "mcp"]}}}');
  const before = snapshot(project);
  assert.equal((await project.json('enable', '--mcp', 'claude-code')).mcp, ['claude-code']);
  await project.json('disable');
  assert.equal(snapshot(project), before);
});

test("Codex's own settings for the server go with it, and the user's comments stay", async () => {
  using project = machine();
  await project.json('enable', '--mcp', 'codex');
  const theirs = '# mine\n[tui]\ntheme = "dark"\n';
  project.write(
    CONFIG,
    `${project.read(CONFIG)}\n[mcp_servers.libra.tools.why]\napproval_mode = "approve"\n\n${theirs}`,
  );
  await project.json('disable');
  assert.is(project.read(CONFIG), theirs);
});

test('--local leaves nothing to commit, and disable --mcp leaves the hooks', async () => {
  using project = machine();
  await project.json('enable', '--local', ...ALL);
  const withHooks = snapshot(project);
  await project.json('enable', '--local', '--mcp', ...ALL);
  assert.is(project.git('--no-optional-locks', 'status', '--porcelain'), '');
  await project.json('disable', '--mcp');
  assert.equal(snapshot(project), withHooks);
});

test('the server stays while another agent or repository uses the same file', async () => {
  using project = machine();
  project.git('init', '--quiet', '../other');
  const other = project.at('../other');
  await project.json('enable', '--mcp', 'claude-code', 'copilot', 'codex');
  await other.json('enable', '--mcp', 'codex');

  await project.json('disable', 'claude-code', 'codex');
  assert.equal([await registered(project), await registered(other)], [['copilot'], ['codex']]);

  await project.json('enable', 'codex');
  await project.json('disable', 'copilot');
  await other.json('disable');
  assert.not.ok(existsSync(project.path(COMMON)));
  assert.not.match(project.read(CONFIG), 'mcp_servers');
});

test('status notices a server that something else removed, and doctor puts it back', async () => {
  using project = machine();
  await project.json('enable', '--mcp', 'claude-code', 'codex');
  assert.match((await project.libra(['status'])).stdout, /mcp +registered/);
  editJson(project, COMMON, (file) => (file.mcpServers = { db: { command: 'db-server' } }));
  rmSync(project.path(CONFIG));

  assert.match((await project.libra(['status'])).stdout, /mcp +\.mcp\.json: libra's MCP server is gone/);
  await project.libra(['doctor', '--repair']);

  assert.equal(await registered(project), ['claude-code', 'codex']);
  assert.equal(Object.keys(readJson(project, COMMON).mcpServers), ['db', 'libra']);
});

test.run();
