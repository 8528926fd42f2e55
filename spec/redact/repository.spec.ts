import { mkdirSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { redactorFor } from '../../lib/redact/repository.ts';
import { readSettings } from '../../lib/settings/settings.ts';
import { eventually, LIBRA, sandbox } from '../support/sandbox.ts';
import { fakeToken, make } from './fakes.ts';

const KNOWN = '[REDACTED:known-secret]';

test('secrets from the environment and from .env files go wherever they stand', () => {
  using project = sandbox({ commit: false });
  const secrets = [make('hex:24'), make('hex:32'), 'Walnut!2031', make('b36:16')];
  project.write('.env.local', `\uFEFFAPI_KEY="${secrets[1]}"\r\nDATABASE_URL=postgres://app:${secrets[2]}@db/shop\r\n`);
  project.write('apps/web/.env', `export SESSION_SECRET=${secrets[3]} # rotate\n`);
  mkdirSync(project.path('.env'));
  const redactor = redactorFor(project.dir, { DEPLOY_TOKEN: secrets[0] });
  assert.is(redactor.text(secrets.join(' x')), secrets.map(() => KNOWN).join(' x'));
  assert.is(redactor.text('%3AWalnut%212031'), `%3A${KNOWN}`);
});

test('a .env file in UTF-16 gives its secrets', () => {
  using project = sandbox({ commit: false });
  const [little, big] = [make('hex:32'), make('hex:32')];
  project.write('.env', Buffer.from(`\uFEFFAPI_KEY=${little}\r\n`, 'utf16le'));
  project.write('.env.local', Buffer.from(`\uFEFFAPI_KEY=${big}\r\n`, 'utf16le').swap16());
  assert.is(redactorFor(project.dir, {}).text(`${little} ${big}`), `${KNOWN} ${KNOWN}`);
});

test("a linked work tree knows the main one's secrets", () => {
  using project = sandbox();
  const secret = make('hex:32');
  project.write('.env', `API_KEY=${secret}\n`);
  project.git('worktree', 'add', '--quiet', '../linked');
  assert.is(redactorFor(project.path('../linked'), {}).text(secret), KNOWN);
});

test('weak values, harmless names and templates make no known secrets', () => {
  using project = sandbox({ commit: false });
  const [commit, sample] = [make('hex:40'), make('hex:32')];
  project.write('.env.example', `API_KEY=${sample}\n`);
  const env = {
    DB_PASSWORD: 'postgres',
    JWT_SECRET: 'dev-secret',
    GIT_COMMIT: commit,
    PWD: '/x7/Zq9k2',
    SSH_AUTH_SOCK: '/tmp/ssh-Xk29fQ7z/agent.1',
  };
  const text = `${Object.values(env).join('\n')}\n${sample}`;
  assert.is(redactorFor(project.dir, env).text(text), text);
});

test('settings add patterns and allow values', () => {
  using project = sandbox({ commit: false });
  const [allowed, other] = [fakeToken(), fakeToken()];
  const redaction = { patterns: ['ACME-\\d{4}', 'badge (?<secret>\\d+)'], allow: [allowed] };
  project.write('.libra.json', `\uFEFF${JSON.stringify({ redaction, remote: 'traces' }, null, '\t')}\r\n`);
  const output = redactorFor(project.dir, {}).text(`ACME-1234, badge 77, ${allowed} ${other}`);
  assert.is(output, `[REDACTED:custom], badge [REDACTED:custom], ${allowed} [REDACTED:github-token]`);
  assert.is(readSettings(project.dir).remote, 'traces');
});

test('broken settings are refused, with the place', () => {
  using project = sandbox({ commit: false });
  const problems = {
    '{\n"remote": "a"\n"redaction": {}}': 'not valid JSON at line 3',
    '[]': 'the file must be an object',
    '{"redaction": {"neverrecord": []}}': 'redaction.neverrecord is not one of patterns, allow, neverRecord',
    '{"redaction": {"allow": "a"}}': 'redaction.allow must be a list',
    '{"redaction": {"patterns": ["a", "("]}}': 'redaction.patterns.1 is not a JavaScript regular expression',
  };
  for (const [text, problem] of Object.entries(problems)) {
    project.write('.libra.json', text);
    assert.throws(
      () => readSettings(project.dir),
      ({ code, message }) => code === 'bad-settings' && message.includes(problem),
      problem,
    );
  }
  project.write('.libra.json', '');
  assert.equal(readSettings(project.dir), readSettings(undefined));
});

test('libra redact removes secrets and leaves every other byte, in a repository or outside one', () => {
  using project = sandbox({ commit: false });
  const filter = (input, cwd) => spawnSync(process.execPath, [LIBRA, 'redact'], { input, cwd, env: project.env });
  const around = (middle, encoding) => Buffer.from(`\xff\0é\r\n${middle}\r\nno newline`, encoding);
  assert.equal(filter(around(fakeToken(), 'utf8'), project.dir).stdout, around('[REDACTED:github-token]', 'utf8'));
  assert.equal(filter(around(fakeToken(), 'latin1'), project.home).stdout, around('[REDACTED:github-token]', 'latin1'));
  const wide = filter(Buffer.from(`\uFEFF${fakeToken()}`, 'utf16le'), project.dir);
  assert.equal([wide.status, wide.stdout.length], [128, 0]);
  assert.match(wide.stderr.toString(), 'UTF-16');
});

test('no secret that goes through the hooks reaches the git directory', async () => {
  const [token, fromEnv, fromFile, unnamed, customer] = [
    fakeToken(),
    make('hex:30'),
    make('hex:30'),
    make('word'),
    make('word'),
  ];
  using project = sandbox({ env: { DEPLOY_TOKEN: fromEnv } });
  project.write('.env', `API_KEY=${fromFile}\n`);
  project.write('.gitignore', '.env\n');
  project.write('.libra.json', '{"redaction": {"neverRecord": ["customers"]}}');
  const session = { session_id: make('uuid'), cwd: project.dir };
  const useTool = (tool_use_id, tool_name, tool_input, tool_response) =>
    project.hook('claude', 'tool-use', {
      ...session,
      hook_event_name: 'PostToolUse',
      tool_use_id,
      tool_name,
      tool_input,
      tool_response,
    });

  await useTool('1', 'Bash', { command: 'cat .env' }, { stdout: `REGION=${unnamed}` });
  await useTool('2', 'Write', { file_path: project.path('customers/a.txt'), content: customer }, {});
  await project.hook('claude', 'prompt', {
    ...session,
    hook_event_name: 'UserPromptSubmit',
    prompt: `deploy with ${token} ${fromEnv} ${fromFile}`,
  });
  await eventually(() => project.git('for-each-ref', 'refs/libra/traces'), 'the seal');

  const stored = project.everythingStored();
  assert.match(stored, `deploy with [REDACTED:github-token] ${KNOWN} ${KNOWN}`);
  for (const secret of [token, fromEnv, fromFile, unnamed, customer]) assert.not.match(stored, secret);
});

test.run();
