import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { PROJECT, run } from './sandbox.ts';

/** The environment without what an outer `npm run` has put in it. */
export const npmEnvironment = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/i.test(name)));

export async function npm(args, cwd) {
  const { status, stdout, stderr } = await run('npm', args, { cwd, env: npmEnvironment() });
  assert.is(status, 0, `npm ${args.join(' ')}: ${stderr}`);
  return stdout;
}

/** Packs what is built and installs it globally under a path with a space. Gives the folder that holds `libra`. */
export async function installPacked(folder) {
  const prefix = join(folder, 'npm prefix');
  mkdirSync(prefix, { recursive: true });
  const [{ filename }] = JSON.parse(
    await npm(['pack', '--json', '--ignore-scripts', '--pack-destination', folder], PROJECT),
  );
  await npm(['install', '--global', '--offline', '--prefix', prefix, join(folder, filename)], folder);
  rmSync(join(folder, filename));
  return join(prefix, 'bin');
}
