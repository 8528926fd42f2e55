// Every command, with a store of a given size.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { projectSlug } from '../lib/agents/claude-code/home.ts';
import { sealersDone } from '../spec/faults/support.ts';
import { ClaudeSession } from '../spec/support/claude-session.ts';
import { PROJECT } from '../spec/support/sandbox.ts';
import { timeHooks } from './hooks.ts';
import { benchProject, emptyNode, heading, libra, row, time } from './measure.ts';
import { code, FILES, randomFrom, writeSession } from './workload.ts';

const USUAL = { prompts: 5, calls: 49 };
/** Sessions after the first thousand are short, or the largest store would take gigabytes and most of an hour. */
const FULL_SESSIONS = 1000;
const SHORT = { prompts: 1, calls: 2 };

/** Writes the transcripts where Claude Code would, and commits a file of 1,000 lines that they wrote part of. */
export function writeHistory(project, size) {
  const folder = join(project.home, '.claude/projects', projectSlug(project.dir));
  mkdirSync(folder, { recursive: true });
  const usual = writeSession(folder, project.dir, 0, USUAL);
  const long = writeSession(folder, project.dir, 1, { prompts: 10 * USUAL.prompts, calls: 10 * USUAL.calls });
  const written = [];
  for (let index = 2; index < size; index++) {
    const { edits } = writeSession(folder, project.dir, index, index < FULL_SESSIONS ? {} : SHORT);
    written.push(...edits.filter(({ file_path }) => file_path.endsWith(FILES[0])).map(({ new_string }) => new_string));
  }
  for (const [index, file] of FILES.entries()) project.write(file, code(randomFrom(-index), 100));
  project.write(
    FILES[0],
    (written.slice(0, 80).join('') + code(randomFrom(-1), 1000)).split('\n').slice(0, 1000).join('\n'),
  );
  project.commit('Add the code');
  const megabytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 1e6;
  return { folder, usual, long, megabytes };
}

/** A baseline for import that needs nothing installed: Node reading and parsing each line of the same files. */
function parseOnly(folder) {
  const script = `for (const name of fs.readdirSync(process.argv[1]))
    for (const line of fs.readFileSync(path.join(process.argv[1], name), 'utf8').split('\\n')) line && JSON.parse(line)`;
  return { name: '`JSON.parse`', line: [process.execPath, '--eval', script, folder] };
}

export function gitGrep(project, text) {
  const refs = project.git('for-each-ref', '--format=%(objectname)', 'refs/libra/traces').split('\n');
  return { name: '`git grep`', line: ['git', 'grep', '-l', '-i', '-F', text, ...refs], status: [0, 1] };
}

async function reading(project, { usual, long }, rounds) {
  const node = emptyNode(project);
  const commands = [
    ['session list'],
    ['session list --file', FILES[1]],
    ['session show', usual.id],
    ['session show', long.id, ', ten times as long'],
    ['session export --format html', usual.id],
    ['session export --format html', long.id, ', ten times as long'],
    ['list'],
    ['status'],
    ['stats'],
    ['report -o', '../report.html'],
  ];
  for (const [name, argument, note = ''] of commands) {
    await row(project, `\`${name}\`${note}`, libra(`agent ${name} ${argument ?? ''}`.trim()), node);
  }
  await row(project, '`doctor`', { ...libra('agent doctor'), status: [0, 1] }, node, rounds);
  for (const [text, note] of [
    ['zanzibar', 'rare'],
    ['handler', 'common'],
  ]) {
    await row(project, `\`search\`, ${note} word`, libra(`agent search ${text}`), node);
    await row(
      project,
      `\`search --exact\`, ${note} word`,
      libra(`agent search --exact ${text}`),
      gitGrep(project, text),
      rounds,
    );
  }
  await row(project, '`blame`, 1,000 lines', libra(`agent blame ${FILES[0]}`), {
    name: '`git blame`',
    line: ['git', 'blame', FILES[0]],
  });
  await row(project, '`why`, 200 files', libra('agent why HEAD'), node, rounds);
}

async function checkpoints(project) {
  const session = new ClaudeSession(project, { built: true });
  await session.prompt('Change a file');
  await sealersDone(project);
  await session.write(FILES[2], 'changed\n');
  await session.stop();
  await sealersDone(project);
  const [{ id }] = (await project.json('agent', 'checkpoint', 'list')).checkpoints;
  for (const name of ['list', 'show', 'diff', 'export', 'rewind']) {
    await row(
      project,
      `\`checkpoint ${name}\``,
      libra(`agent checkpoint ${name}${name === 'list' ? '' : ` ${id}`}`),
      emptyNode(project),
    );
  }
}

/** A first push of all sessions against a plain `git push` of the same refs. Each goes to an empty remote of its own. */
export async function firstPush(project, rounds) {
  const emptyRemote = () => {
    const path = mkdtempSync(join(project.root, 'remote-'));
    project.git('init', '--quiet', '--bare', path);
    return path;
  };
  const plain = {
    name: '`git push`',
    get line() {
      return ['git', 'push', '--quiet', emptyRemote(), 'refs/libra/traces/*:refs/libra/traces/*'];
    },
  };
  await row(project, '`push`, first', { before: () => libra(`agent push --remote ${emptyRemote()}`) }, plain, rounds);
}

async function sharing(project, { usual, long }) {
  const node = emptyNode(project);
  await row(project, '`session resume`, ten times as long', libra(`agent session resume ${long.id}`), node);
  project.git('init', '--quiet', '--bare', '../remote.git');
  project.git('remote', 'add', 'origin', '../remote.git');
  await row(project, '`push`, all', libra('agent push'), node, 0);
  await row(project, '`push`, nothing new', libra('agent push'), node, 3);
  project.git('init', '--quiet', '../clone');
  const clone = Object.assign(project.at('../clone'), { root: project.root });
  clone.git('remote', 'add', 'origin', '../remote.git');
  await row(clone, '`pull`, all', libra('agent pull'), node, 0);
  await row(clone, '`pull`, nothing new', libra('agent pull'), node, 3);
  await row(project, '`scrub`, nothing found', libra('agent scrub'), node, 0);
  await row(project, '`session forget`', libra(`agent session forget ${usual.id} --yes`), node, 0);
  await row(project, '`clean`, all', libra('agent clean --older-than 1d --yes'), node, 0);
}

export async function commandsAt(size) {
  using project = await benchProject();
  const history = writeHistory(project, size);
  const rounds = size > 1000 ? 1 : 3;
  heading(`${size.toLocaleString('en')} sessions, ${history.megabytes.toFixed(0)} MB of transcripts`);
  time(project, libra('agent enable --agent claude-code'));
  await row(project, '`import`', libra('agent import'), parseOnly(history.folder), 0);
  await row(project, '`import`, nothing new', libra('agent import'), emptyNode(project), 3);
  await firstPush(project, rounds);
  await reading(project, history, rounds);
  await checkpoints(project);
  await timeHooks(project, history.usual);
  const huge = writeSession(history.folder, project.dir, size, { prompts: 500, calls: 14_000 });
  time(project, libra('agent import'));
  await timeHooks(project, huge, `, ${(statSync(huge.path).size / 1e6).toFixed(0)} MB transcript`, 15);
  await sharing(project, history);
}

/** The commands that do not read the store. */
export async function otherCommands() {
  using project = await benchProject();
  const node = emptyNode(project);
  heading('With no store');
  await timeHooks(project, writeSession(project.root, project.dir, 0, { prompts: 1, calls: 1 }), '', 61);
  const [enable, disable] = ['enable', 'disable'].map((verb) =>
    libra(`agent ${verb} --agent claude-code --agent codex`),
  );
  await row(project, '`enable`', { ...enable, after: () => time(project, disable) }, node);
  await row(project, '`disable`', { ...disable, before: () => void time(project, enable) }, node);
  const render = { line: ['libra', 'extension', 'render', join(PROJECT, 'docs/example-extension'), '--out', '../out'] };
  await row(
    project,
    '`extension render`',
    { ...render, after: () => rmSync(project.path('../out'), { recursive: true }) },
    node,
  );
  await row(project, '`redact`, 10 MB', { ...libra('redact'), input: code(randomFrom(1), 180_000) }, node, 3);
}
