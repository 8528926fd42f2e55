import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createRedactor } from '../../lib/redact/redactor.ts';
import { call } from './fakes.ts';

const redactor = createRedactor({
  workTree: '/repo',
  neverRecord: ['/customers/', '*.sql', '!schema.sql', 'docs/**/plan?.md'],
});
const VALUE = '[REDACTED:credential-file]';
const DROPPED = '[REDACTED:never-record]';
const lines = (...list) => list.join('\n');
const toolOf = (tool, paths, fields) => redactor.event(call(tool, fields), paths).tool;

test('a listed name that git would read as a comment or a wildcard covers itself too', () => {
  const listing = createRedactor({ workTree: '/repo', neverRecord: ['#notes', 'app/[...slug]/', 'data/**.csv'] });
  for (const path of ['#notes', 'app/[...slug]/page.tsx', 'data/a.csv', 'data/eu/a.csv'])
    assert.is(listing.guardFor(`/repo/${path}`), 'never-record', path);
  assert.is(listing.guardFor('/repo/app/page.tsx'), undefined);
});

test('a command that prints a secret is known at the end of a long script', () => {
  const command = `${'npm run build && '.repeat(20)}op read op://shop/db/main`;
  assert.is(toolOf({ input: { command }, output: 'marmalade' }).output, VALUE);
});

test('tells guarded files from others', () => {
  const expected = {
    'credential-file': [
      '.env',
      'web/.env.local',
      'prod.env',
      'C:\\Users\\dev\\.aws\\credentials',
      '~/.ssh/id_ed25519',
      'tls.key',
      'privkey.pem',
      '/run/secrets/db',
    ],
    'never-record': [
      'customers/a.csv',
      '/repo/Customers/eu/a.csv',
      '../customers/a',
      'db\\dump.sql',
      'docs/plan1.md',
      'docs/a/b/plan2.md',
      '/repo/a/../customers/a',
    ],
    undefined: [
      '.env.example',
      'env.ts',
      'process.env',
      'id_rsa.pub',
      'cert.pem',
      'secrets.go',
      '/repo/src/customers/a.ts',
      'db/schema.sql',
      'customers.md',
    ],
  };
  for (const [guard, paths] of Object.entries(expected)) {
    for (const path of paths) assert.is(String(redactor.guardFor(path)), guard, path);
  }
});

test('a credential file keeps its names and comments, and loses its values', () => {
  const content = lines('# local', 'HOST=db', 'export A="b c"', 'EMPTY=', '# OLD=x', '[main]', '  "k": "v",', 'bare');
  const expected = lines(
    '# local',
    `HOST=${VALUE}`,
    `export A="${VALUE}"`,
    'EMPTY=',
    `# OLD=${VALUE}`,
    '[main]',
    `  "k": "${VALUE}",`,
    VALUE,
  );
  assert.equal(toolOf({ input: { file_path: '.env', content } }, ['.env']).input, {
    file_path: '.env',
    content: expected,
  });
});

test('a later record of the call honours its guard', () => {
  const output = lines('     1→HOST=db\r', 'cat: .env.local: No such file or directory');
  assert.is(toolOf({ output }, [], { guard: 'credential-file' }).output, output.replace('db', VALUE));
  assert.is(toolOf({ output }, [], { guard: 'never-record' }).output, DROPPED);
});

test('a shell command is guarded if it reads or writes a guarded file, or prints a secret', () => {
  const expected = {
    'credential-file': [
      'cat .env',
      'cd a && grep -n X "../.env" | head',
      'sudo tail -n2 ~/.pgpass',
      'echo A=b >>.env',
      "bash -lc 'cat .env*'",
      'git show HEAD:.env',
      'docker exec web cat /app/.env',
      'Get-Content C:\\Users\\dev\\.aws\\credentials',
      'echo "$(cat .env)"',
      'gh auth token',
      'echo $API_KEY',
    ],
    'never-record': ['cat .env customers/a.csv', 'psql < dump.sql'],
    undefined: [
      'source .env && npm test',
      'ls -a .env',
      'echo .env >> .gitignore',
      'grep .env .gitignore',
      'cp .env.example .env',
      'cat > a.sh <<EOF\ncat .env\nEOF',
      'echo $HOME',
    ],
  };
  for (const [guard, commands] of Object.entries(expected)) {
    for (const command of commands)
      assert.is(String(redactor.event(call({ input: { command } })).guard), guard, command);
  }
});

test('a command that writes a credential file loses the values', () => {
  const commandOf = (command) => toolOf({ input: { command } }).input.command;
  assert.is(
    commandOf(lines("cat > .env <<'EOF'", 'HOST=db', 'EOF')),
    lines("cat > .env <<'EOF'", `HOST=${VALUE}`, 'EOF'),
  );
  assert.is(commandOf('echo "HOST=db" >> .env'), `echo "HOST=${VALUE}" >> .env`);
  assert.is(commandOf('echo walnut > .vault_pass'), `echo ${VALUE} > .vault_pass`);
  assert.is(commandOf('cat .env'), 'cat .env');
});

test('a never-recorded file keeps only its path', () => {
  const input = { file_path: 'dump.sql', old_string: 'one two', new_string: 'three\nfour' };
  assert.equal(toolOf({ input }, ['dump.sql']).input, {
    file_path: 'dump.sql',
    old_string: DROPPED,
    new_string: DROPPED,
  });
});

test('in a patch, each file has its own guard', () => {
  const patch = (value, rows) =>
    lines(
      '*** Begin Patch',
      '*** Add File: .env',
      `+HOST=${value}`,
      '*** Add File: dump.sql',
      rows,
      '*** Update File: a.ini',
      '@@',
      '+HOST=db',
      '*** End Patch',
    );
  const { input } = toolOf({ input: { command: patch('db', '+one\n+two') } }, ['.env', 'dump.sql', 'a.ini']);
  assert.is(input.command, patch(VALUE, DROPPED));
});

test('lines of grep and of a diff are guarded by the file that they name', () => {
  const output = (value, row) =>
    lines(
      `web/.env:3:HOST=${value}`,
      `.env-4-PORT=${value}`,
      'a.ini:1:HOST=db',
      `customers/a.csv:2:${row}`,
      'diff --git a/.env b/.env',
      '--- a/.env',
      '+++ b/.env',
      '@@ -1 +1 @@',
      `-HOST=${value}`,
      'HOST=db',
    );
  assert.is(redactor.text(output('db', 'one, two')), output(VALUE, DROPPED));
});

test("a deleted file's lines in a diff are guarded", () => {
  const diff = (value) =>
    lines('diff --git a/.env b/.env', '--- a/.env', '+++ /dev/null', '@@ -1 +0,0 @@', `-HOST=${value}`);
  assert.is(redactor.text(diff('db')), diff(VALUE));
});

test("a removed line that starts with two dashes is not taken for a diff's header", () => {
  const diff = (line) => lines('diff --git a/d.sql b/d.sql', '--- a/d.sql', '+++ b/d.sql', '@@ -1 +0,0 @@', line);
  assert.is(redactor.text(diff('--- a comment')), diff(DROPPED));
});

test('a command whose words are not all text is still read', () => {
  const { output } = toolOf({ input: { command: ['cat', { toString: 1 }, '.env'] }, output: 'HOST=db' });
  assert.is(output, `HOST=${VALUE}`);
});

test.run();
