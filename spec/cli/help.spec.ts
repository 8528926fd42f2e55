import { Cli } from 'clipanion';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { agents } from '../../lib/agents/registry.ts';
import { commands } from '../../lib/cli/commands/index.ts';
import { renderHelp } from '../../lib/cli/help/page.ts';
import { findCommand, nameOf, withFullName } from '../../lib/cli/lookup.ts';
import { screenOf } from '../../lib/cli/text/screen.ts';
import { prose } from '../../lib/cli/text/wrap.ts';
import { splitGlobalFlags } from '../../lib/support/global-flags.ts';
import { sandbox } from '../support/sandbox.ts';

const helpOf = (command) => renderHelp(command, screenOf({}, {}));

test("each command's help fits 80 columns, and has the global flags and an example", () => {
  for (const command of commands) {
    const help = helpOf(command);
    assert.equal(
      help.split('\n').filter((line) => line.length > 80),
      [],
    );
    assert.match(help, /--json [^]*--quiet [^]*\nExamples\n/, nameOf(command));
    assert.not.match(help, /#0|\$0|undefined|One of: *\n|libra agent/, nameOf(command));
  }
});

test('help names the value of a flag, and the agents that it takes', () => {
  const help = helpOf(findCommand(commands, ['agent', 'session', 'list']));
  assert.match(help, /^ {2}--since WHEN +Only/m);
  assert.match(help.replaceAll(/\s+/g, ' '), `One of: ${agents.map(({ name }) => name).join(', ')}`);
});

test("each command's examples are lines that it accepts", () => {
  for (const command of commands) {
    for (const [, line] of command.usage.examples) {
      const words = /\$0 (.*?)(?: [<>&]|\)$|$)/.exec(line)[1].match(/"[^"]*"|\S+/g);
      const { args } = splitGlobalFlags(words);
      assert.is(findCommand(commands, args), command, line);
      assert.instance(Cli.from([command]).process(withFullName(command, args)), command, line);
    }
  }
});

test('a mistake on the command line is named, with what to do instead', async () => {
  using project = sandbox();
  const cases = {
    'agent sesion list': 'Did you mean `libra session list`?',
    'agnt session list': 'Did you mean `libra session list`?',
    'sesion list': 'Did you mean `libra session list`?',
    'session lst': '"libra session lst" is not a command\nhint: Did you mean `libra session list`?',
    'session list mine': 'does not expect "mine"',
    'agent session list --limt 3': 'has no flag "--limt"\nhint: Did you mean --limit?',
    'agent session list --limit': '--limit needs a value',
    'agent session list --agent codex --agent=claude': '--agent is given more than once',
    'agent session list --limit --all': '--limit needs a value',
    'agent session list --limit 0': '--limit cannot read "0"\nhint: Give a whole number above 0.',
    'agent session list --limit 3 --all': '--limit and --all contradict each other',
    'agent session list --all=yes': '--all takes no value',
    'agent session show --turn 2 one two': 'does not expect "two"',
    'agent session list mine': 'does not expect "mine"',
    'agent session show': 'needs ID\nhint: Usage: libra session show ID [flags]',
    'extension render folder': 'Add --out DIR',
    'agent clean --older-than 3m --yes': 'minutes, not months',
  };
  for (const [line, words] of Object.entries(cases)) {
    const { status, stdout, stderr } = await project.libra(line.split(' '));
    assert.equal([status, stdout], [129, ''], line);
    assert.match(stderr, words);
  }
});

test('every command and group is the same with and without the word agent', async () => {
  for (const command of commands) {
    for (const path of command.paths) {
      const short = path.filter((word) => word !== 'agent');
      assert.is(findCommand(commands, short), command);
      assert.is(findCommand(commands, ['agent', ...short]), command);
    }
  }
  using project = sandbox();
  for (const line of ['session list --json', 'search agent --json', 'why --help', 'session', 'remove codex']) {
    const [short, full] = [await project.libra(line.split(' ')), await project.libra(['agent', ...line.split(' ')])];
    assert.equal([short.status, short], [0, full], line);
  }
  assert.is(JSON.parse((await project.libra(['session', 'list', '--json'])).stdout).command, 'agent session list');
  assert.match((await project.libra(['help', 'why'])).stdout, 'Usage: libra why');
});

test('a wrapped remark keeps a command on one line', () => {
  assert.is(prose('To go on, please run `libra enable` here.', 30), 'To go on, please run\n`libra enable` here.');
});

test.run();
