import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { openRepository } from '../../lib/git/repository.ts';
import { readText } from '../../lib/support/files.ts';

export const PROJECT = resolve(import.meta.dirname, '../..');
export const LIBRA = join(PROJECT, 'dist/libra.cjs');

export const fixture = (path) => readFileSync(join(PROJECT, 'fixtures', path), 'utf8');

/** Runs a program to its end. */
export async function run(command, args, { input = '', ...options } = {}) {
  const child = spawn(command, args, options);
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}

/** Waits until `probe` gives something truthy. */
export async function eventually(probe, what = 'the condition', timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`timed out waiting for ${what}`);
}

/** A work tree, with a scratch home and the built `libra` on its PATH. */
export class Project {
  constructor(dir, env) {
    this.dir = dir;
    this.env = env;
    this.home = env.HOME;
  }

  /** For direct specs of a module. */
  get repository() {
    return openRepository(this.dir, this.env);
  }

  /** Another folder with the same home, such as a linked worktree or a clone. */
  at(path, env = {}) {
    return new Project(this.path(path), { ...this.env, ...env });
  }

  path(...parts) {
    return resolve(this.dir, ...parts);
  }

  write(path, content) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content);
  }

  read(path) {
    return readFileSync(this.path(path), 'utf8');
  }

  git(...args) {
    const result = spawnSync('git', args, { cwd: this.dir, env: this.env, encoding: 'utf8', maxBuffer: 2 ** 30 });
    assert.is(result.status, 0, `git ${args.join(' ')}: ${result.stderr}${result.stdout.slice(0, 500)}`);
    return result.stdout.trimEnd();
  }

  commit(message = 'Work') {
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }

  libra(args, { env, ...options } = {}) {
    return run(process.execPath, [LIBRA, ...args], { cwd: this.dir, env: { ...this.env, ...env }, ...options });
  }

  /** The `data` of a command that must succeed. */
  async json(...args) {
    const { status, stdout, stderr } = await this.libra(['--json', ...args]);
    assert.is(status, 0, `libra ${args.join(' ')}: ${stderr}`);
    return JSON.parse(stdout).data;
  }

  /** Runs a hook that must succeed in silence. */
  async hook(provider, verb, payload, options) {
    const result = await this.libra(['hooks', provider, verb], { input: JSON.stringify(payload), ...options });
    assert.equal(result, { status: 0, stdout: '', stderr: '' });
  }

  async sessions() {
    return (await this.json('session', 'list')).sessions;
  }

  /** All that a push could send, as one text. It runs no libra command, and so seals nothing. */
  reachable() {
    return this.git('log', '--patch', '--text', '--glob=refs/libra/traces');
  }

  /** Every file under .git and every object, reachable or not, as one text. */
  everythingStored() {
    const entries = readdirSync(this.repository.commonDir, { recursive: true, withFileTypes: true });
    const files = entries
      .filter((entry) => entry.isFile())
      .map((entry) => readText(join(entry.parentPath, entry.name)));
    return [...files, this.git('cat-file', '--batch-all-objects', '--batch')].join('\n');
  }
}

/** A new repository with one commit, which `using` removes. `init` adds flags to `git init`. */
export function sandbox({ commit = true, init = [], env = {} } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'libra-spec-')));
  const [home, bin, dir] = ['home', 'bin', 'project'].map((name) => join(root, name));
  for (const folder of [home, bin, dir]) mkdirSync(folder);
  symlinkSync(LIBRA, join(bin, 'libra'));
  writeFileSync(
    join(home, '.gitconfig'),
    '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n',
  );
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
  const project = new Project(dir, { PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1', TZ: 'UTC', ...env });
  project.git('init', '--quiet', '--template=', ...init);
  if (commit) {
    project.write('README.md', 'hello\n');
    project.commit('Start');
  }
  return Object.assign(project, { root, [Symbol.dispose]: () => remove(root) });
}

/** A detached sealer may still be adding files, so the folder is listed anew at each try, and once more at exit. */
function remove(folder, tries = 50) {
  removed.add(folder);
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (tries === 0) throw error;
    remove(folder, tries - 1);
  }
}

const removed = new Set();
process.on('exit', () => removed.forEach((folder) => remove(folder)));
