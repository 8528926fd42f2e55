import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commands } from '../../lib/cli/commands/index.ts';
import { GLOBAL_FLAGS, signatureOf } from '../../lib/cli/help/signature.ts';
import { commandsUnder, findCommand } from '../../lib/cli/lookup.ts';
import { commandLines, page, PAGES } from '../support/manual.ts';
import { PROJECT } from '../support/sandbox.ts';

const sorted = (words) => words.toSorted((a, b) => a.localeCompare(b));

test('the page of commands names every command and alias with its flags, and no others', () => {
  const [table] = page('docs/commands.md').split('\n## ');
  const named = [...table.matchAll(/^\| (`.*?`) \|(.*?) \| /gm)].flatMap(([, names, takes]) => {
    const flags = takes.match(/--\w[\w-]*/g) ?? [];
    return names
      .replaceAll('`', '')
      .split(', ')
      .map((name) => [name, sorted(flags)]);
  });
  const real = commands.flatMap((command) => {
    const flags = signatureOf(command).flags.map(({ names }) => names.at(-1));
    return command.paths.map((path) => [path.join(' ').replace(/^agent /, ''), sorted(flags)]);
  });
  assert.equal(Object.fromEntries(named), { ...Object.fromEntries(real), hooks: [] });
});

test('each command line in the manual has a real command, and only its flags', () => {
  const lines = PAGES.flatMap((path) => commandLines(path, 'libra')).filter(
    (line) => !/^libra (hooks|COMMAND|--)/.test(line),
  );
  assert.ok(lines.length > 50);
  for (const line of lines) {
    const words = line
      .replace(/ (--|[|>]) .*/, '')
      .split(/\s+/)
      .slice(1);
    const command = findCommand(commands, words);
    assert.ok(command ?? commandsUnder(commands, words)[0], line);
    const known = [...(command ? signatureOf(command).flags : []), ...GLOBAL_FLAGS].flatMap(({ names }) => names);
    assert.equal(
      words.filter((word) => /^--?\w/.test(word) && !known.includes(word)),
      [],
      line,
    );
  }
});

test('no link in the manual is dead', () => {
  const anchorsOf = (path) =>
    [...page(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const dead = PAGES.flatMap((path) =>
    [...page(path).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(path), file) : path;
      const isLive = existsSync(join(PROJECT, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return isLive ? [] : `${path}: ${link}`;
    }),
  );
  assert.equal(dead, []);
});

test.run();
