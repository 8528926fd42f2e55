import { spawn, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync, readdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { agentNamed } from '../../../lib/agents/registry.ts';
import { inspectAgent } from '../../../lib/install/inspect.ts';
import { eventually, LIBRA, Project, run } from '../../support/sandbox.ts';

export const SYSTEM = String.raw`C:\windows\system32`;
export const GIT = String.raw`C:\git`;

/** A repository with one commit, on a machine as Windows sets it up: `Path`, a profile, and npm's `libra.cmd`. */
export function windowsMachine() {
  const [home, bin, dir] = ['Büro PC', 'npm', 'my app'].map((folder) => resolve(folder));
  for (const folder of [home, bin, dir]) mkdirSync(folder, { recursive: true });
  cpSync(dirname(LIBRA), resolve(bin, 'dist'), { recursive: true });
  writeFileSync(resolve(bin, 'libra.cmd'), '@node "%~dp0dist\\libra.cjs" %*\r\n');
  const settings = '[user]\nname = Dev\nemail = dev@example.com\n[core]\nautocrlf = true\nsafecrlf = false\n';
  writeFileSync(resolve(home, '.gitconfig'), settings);
  const env = {
    Path: [bin, dirname(process.execPath), GIT, SYSTEM].join(';'),
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    ComSpec: resolve(SYSTEM, 'cmd.exe'),
    SystemRoot: dirname(SYSTEM),
    USERPROFILE: home,
    LOCALAPPDATA: resolve(home, 'AppData/Local'),
    GIT_CONFIG_GLOBAL: resolve(home, '.gitconfig'),
  };
  const project = new WindowsProject(dir, env);
  project.git('init', '--quiet', '--template=', '--initial-branch=main');
  project.write('README.md', 'hello\r\n');
  project.commit('Start');
  return project;
}

export class WindowsProject extends Project {
  constructor(dir, env) {
    super(dir, env);
    this.home = env.USERPROFILE;
  }

  get repository() {
    return new Project(this.dir, { ...this.env, PATH: this.env.Path }).repository;
  }

  /** Wine spells the variable `PATH` in every new process, so the name is set back before libra starts. */
  libra(args, { env, preload = '', ...options } = {}) {
    const script = `const { PATH } = process.env; delete process.env.PATH; process.env.Path = PATH; ${preload}`;
    const preloaded = `--import=data:text/javascript,${encodeURIComponent(script)}`;
    const words = [preloaded, resolve('npm/dist/libra.cjs'), ...args];
    return run(process.execPath, words, { cwd: this.dir, env: { ...this.env, ...env }, ...options });
  }

  git(...args) {
    const result = spawnSync(resolve(GIT, 'git.exe'), args, { cwd: this.dir, env: this.env, encoding: 'utf8' });
    if (result.error) throw new Error(`the rig could not start git (${result.error.code})`);
    if (result.status !== 0) throw new Error(`git ${args.join(' ')}: ${result.stderr}`);
    return result.stdout.trimEnd();
  }

  async installedHooks(agent) {
    return (await inspectAgent(agentNamed(agent), this.repository)).hooks;
  }

  /** Runs a line in cmd.exe. */
  cmd(line, { env, ...options } = {}) {
    return run(line, [], { shell: true, cwd: this.dir, env: { ...this.env, ...env }, ...options });
  }

  /** Waits for the sealer of a turn's end. */
  checkpoints(count) {
    return eventually(async () => {
      const { checkpoints } = await this.json('checkpoint', 'list');
      return checkpoints.length >= count && checkpoints;
    }, 'the checkpoints').catch(async (error) => {
      const { stdout } = await this.libra(['status']);
      const state = readdirSync(this.repository.libraDir, { recursive: true }).join(' ');
      throw new Error(`${error.message}\n${stdout}${state}`);
    });
  }

  /** Has another program keep a file open until the result is disposed of, or for `ms`. */
  async holdOpen(path, ms = 60_000) {
    const script = `fs.openSync(process.argv[1]); console.log('open'); setTimeout(() => {}, ${ms})`;
    const holder = spawn(process.execPath, ['--eval', script, this.path(path)]);
    await new Promise((opened) => holder.stdout.once('data', opened));
    return { [Symbol.dispose]: () => holder.kill() };
  }
}
