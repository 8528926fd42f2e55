// Runs scenarios.ts under the Windows build of Node, in the Wine prefix that .ci/windows-rig builds.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { build } from 'rolldown';
import { PROJECT, run } from '../../support/sandbox.ts';

const RIG = process.env.LIBRA_SPEC_WINDOWS ?? join(homedir(), '.cache/libra-ci/windows');
const DRIVE = join(RIG, 'prefix/drive_c');

/** Wine's own server dies now and then. Every program in the prefix then hangs, which says nothing of libra. */
const WINE_CRASHED = 'wineserver crashed';
/** Rarely, Wine fails to start the git that a scenario itself runs. The source line in a stack trace does not match. */
const RIG_FAULT = new RegExp(String.raw`${WINE_CRASHED}|the rig could not start git \(\w+\)`);
const ATTEMPTS = 3;

/**
 * Loopback is the only network. git for Windows needs its own sh to reach a remote by path, which Wine cannot run, so
 * a daemon serves the remotes. node.exe cannot use a Unix pipe, so its output goes to a file.
 */
const SESSION = `
  ip link set lo up
  "$(git --exec-path)/git-daemon" --listen=127.0.0.1 --export-all --enable=receive-pack --base-path="$PWD" >/dev/null 2>&1 &
  daemon=$!
  timeout 240 wine "$@" </dev/null >output 2>&1 &
  wine=$!
  { until grep -qs '${WINE_CRASHED}' output; do sleep 1; done; kill $wine; } >/dev/null 2>&1 &
  wait $wine
  status=$?
  kill $daemon $! 2>/dev/null
  wineserver --wait
  exit $status`;

/** Bundles the scenarios, since tsx needs a program that is built for Linux. Drive Z: is this machine's root. */
export async function openRig() {
  const folder = mkdtempSync(join(DRIVE, 'spec-'));
  await build({
    input: join(import.meta.dirname, 'scenarios.ts'),
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    logLevel: 'silent',
    transform: { target: 'node20', define: { 'import.meta.dirname': JSON.stringify(`Z:${PROJECT}/spec/support`) } },
    output: { dir: folder, entryFileNames: 'scenarios.mjs', chunkFileNames: '[hash].mjs' },
  });
  return {
    play: (name) => play(folder, name),
    [Symbol.dispose]: () => rmSync(folder, { recursive: true, force: true }),
  };
}

async function play(folder, name, attempt = 1) {
  const cwd = mkdtempSync(join(folder, 'run-'));
  mkdirSync(join(cwd, 'home'));
  const env = {
    PATH: process.env.PATH,
    HOME: join(cwd, 'home'),
    LC_ALL: 'C.UTF-8',
    WINEPREFIX: join(RIG, 'prefix'),
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe,winedbg.exe=',
  };
  const script = `const { scenarios } = await import('file:///C:/${basename(folder)}/scenarios.mjs'); await scenarios[process.argv[1]]()`;
  const node = [String.raw`C:\node\node.exe`, '--input-type=module', '--eval', script, name];
  const { status, stderr } = await run('unshare', ['--net', 'sh', '-c', SESSION, 'sh', ...node], { cwd, env });
  const output = stderr + readFileSync(join(cwd, 'output'), 'utf8');
  const fault = RIG_FAULT.exec(output)?.[0];
  if (!fault || attempt === ATTEMPTS) return { status, output };
  console.log(`${fault}, so "${name}" starts again`);
  return play(folder, name, attempt + 1);
}
