// npm's `prepare` step: builds dist/, in a checkout and when libra is installed from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_global: isGlobal, npm_config_global_prefix: prefix } = process.env;
const env = { ...process.env, npm_config_global: 'false', npm_config_location: 'project', npm_config_dry_run: 'false' };
const npm = (args) => execSync(`npm ${args}`, { env, stdio: ['ignore', 2, 2] });

// npm passes `--global` on to its install in the temporary clone. That fetches none of the build's tools, and links
// the clone, which is about to be deleted, into the place where the package is then unpacked.
if (!existsSync('node_modules/rolldown')) npm('ci --include=dev --ignore-scripts --no-audit --no-fund --prefix .');
if (isGlobal === 'true' && prefix && process.env._PACOTE_NO_PREPARE_) {
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/libra');
  if (
    lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() &&
    realpathSync(installed) === realpathSync('.')
  ) {
    rmSync(installed);
    mkdirSync(installed);
  }
}
npm('run --silent build');
