import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createRedactor } from '../../lib/redact/redactor.ts';
import { run, sandbox } from '../support/sandbox.ts';
import { call } from './fakes.ts';

/** Each prints a line of `notes.txt` and of `zoo.txt`, which sort before and after the credential file. */
const COMMANDS = [
  'git diff --color=always',
  'git diff --word-diff',
  'git diff --word-diff=porcelain',
  'git diff --color-words',
  'git show --word-diff',
  'git log -p --graph',
  'git log -p --graph --oneline --color=always',
  'git log -p --graph --word-diff',
  'git diff | cat -n',
  'git diff | cat -A',
  "git diff | grep -nE '^(diff|[+-])'",
  'git grep -n o | nl',
  'git grep -n o HEAD',
  'git grep o HEAD~1',
  'git grep -n -C1 --color=always o HEAD',
  'git grep -n --heading --break o',
  'git grep -n --heading --color=always o',
  'grep -rn --exclude-dir=.git --color=always o .',
];

const NAMING = [
  'git blame secrets.yaml',
  'git blame -s secrets.yaml',
  'git annotate secrets.yaml',
  'git show HEAD:secrets.yaml | diff - secrets.yaml',
  'cat $(find . -name secrets.yaml)',
];

function changedFiles() {
  const project = sandbox();
  const lines = {
    'customers/list.csv': (n) => `Zelda Quux,Oslo ${n}\n  Yorick,Rome ${n}\nZelda,Bonn ${n}\n`,
    'notes.txt': (n) => `a harmless note ${n}\n`,
    'secrets.yaml': (n) => `stripe${n}: mariposa\nnested${n}:\n  backup: wombat${'s'.repeat(n)}\nlast${n}: wombat\n`,
    'zoo.txt': (n) => `a zoo animal ${n}\n`,
  };
  for (const count of [1, 2, 3]) {
    for (const [path, line] of Object.entries(lines))
      project.write(path, Array.from({ length: count }, (_, n) => line(n === 0 ? count + 3 : n)).join(''));
    if (count < 3) project.commit(`Version ${count}`);
  }
  return project;
}

test('guarded files lose their lines in each form that git and grep print them, and other files keep theirs', async () => {
  using project = changedFiles();
  const redactor = createRedactor({ workTree: project.dir, neverRecord: ['customers/'] });
  for (const command of COMMANDS) {
    const { stdout } = await run('sh', ['-c', command], { cwd: project.dir, env: project.env });
    const redacted = redactor.event(call({ input: { command }, output: stdout }));

    assert.ok(/Zelda/.test(stdout) && /marip/.test(stdout), command);
    // grep colours each letter that it matched.
    assert.not.match(redacted.tool.output, /Zelda|rick|marip|mbat/, `${command}\n${redacted.tool.output}`);
    assert.ok(/harmless/.test(redacted.tool.output) && /animal/.test(redacted.tool.output), command);
    assert.equal(redactor.event(redacted), redacted, command);
  }
});

test('a credential file is guarded in those forms with no settings, and when the command names it', async () => {
  using project = changedFiles();
  const redactor = createRedactor({ workTree: project.dir });
  for (const command of [...COMMANDS.flatMap((one) => [one, one.replace(/ \| |$/, ' secrets.yaml$&')]), ...NAMING]) {
    const { stdout } = await run('sh', ['-c', command], { cwd: project.dir, env: project.env });
    const { output } = redactor.event(call({ input: { command }, output: stdout })).tool;

    assert.match(stdout, 'marip', command);
    assert.not.match(output, /marip|mbat/, `${command}\n${output}`);
  }
});

test("a guarded file's own text cannot end its guard by looking like an indented diff", () => {
  const redactor = createRedactor({ neverRecord: ['customers/'] });
  const diff = ['diff --git a/customers/a b/customers/a', '@@ -1,2 +1,2 @@', '  diff --git a/b b/b', '  Zelda'];
  assert.not.match(redactor.text(diff.join('\n')), 'Zelda');
});

test("a search that reaches the snapshots' raw copies loses those lines", () => {
  const found = (line) => `./a.txt:1:Paris\n./.git/libra/snapshots/blobs/e1a1d704:1:${line}`;
  assert.is(createRedactor().text(found('Zelda,Paris')), found('[REDACTED:never-record]'));
});

test('a list of names is not the content of their files', () => {
  const tool = { input: { command: 'echo $(find . -name secrets.yaml)' }, output: './secrets.yaml' };
  assert.is(createRedactor().event(call(tool)).tool.output, tool.output);
});

test.run();
