// Builds dist/: two small entry files, and the chunks that they load through bin/load.ts.
import { hash } from 'node:crypto';
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'rolldown';

/** A push scans again what any other rules have redacted. An agent's `tools.ts` tells the guards what a call did. */
const RULE_FILE = /^(?:redact|text)\b.*\.ts$|\btools\.ts$/;
const ruleCode = readdirSync('lib', { recursive: true, encoding: 'utf8' })
  .filter((path) => RULE_FILE.test(path))
  .map((path) => readFileSync(resolve('lib', path), 'utf8'));
const BUILT_IN_RULES = JSON.stringify(hash('sha1', ruleCode.join()));

const shared = {
  platform: 'node',
  logLevel: 'warn',
  // The source need not know which of its `import()`s end up in the same chunk.
  checks: { ineffectiveDynamicImport: false },
  // Given `CompressionStream`, isomorphic-git deflates through `Response`, which loads Node's HTTP client.
  transform: { target: 'node20', define: { CompressionStream: 'undefined', BUILT_IN_RULES } },
  resolve: {
    mainFields: ['module', 'main'],
    // Its ES build, from which the few calls that libra makes can be picked.
    alias: { 'isomorphic-git': resolve('node_modules/isomorphic-git/index.js'), pako: resolve('bin/pako.ts') },
  },
};
const format = { format: 'cjs', dynamicImportInCjs: false, minify: true, charset: 'ascii' };

/** A chunk is a function for bin/load.ts to call, so that its text need not be copied into one at each start. */
const wrapped = { postBanner: '(function(exports,require,__dirname){', postFooter: '})' };

/** Gives the file name of each entry point. */
async function buildChunks(input, { plugins, codeSplitting } = {}) {
  const names = '[name]-[hash].cjs';
  const output = {
    ...format,
    dir: 'dist/chunks',
    entryFileNames: names,
    chunkFileNames: names,
    codeSplitting,
    ...wrapped,
  };
  const built = await build({ ...shared, input, plugins, output, preserveEntrySignatures: 'allow-extension' });
  return Object.fromEntries(
    built.output.filter(({ isEntry }) => isEntry).map(({ name, fileName }) => [name, fileName]),
  );
}

/** A hook loads up to three chunks: one that places the payload, its agent's reader, and one that journals. */
const isHookCode = (id) => /\/(?:journal-)?hook\.ts$/.test(id);

/** An `import()` that an entry point never follows would only split its chunks further. */
const following = (isFollowed) => ({
  name: 'following',
  resolveDynamicImport: (id) => (isFollowed(id) ? null : { id, external: true }),
});
const withoutHookCode = following((id) => !isHookCode(id));

/** Most commands need these and all that they import. As one chunk they load in half the time. */
const usualCode = { name: 'usual', test: /lib.(?:cli.main|sessions.(?:sessions|list)|cli.text.table)\.ts$/ };

rmSync('dist', { recursive: true, force: true });
const chunks = {
  ...(await buildChunks('bin/cli.ts', { plugins: [withoutHookCode], codeSplitting: { groups: [usualCode] } })),
  ...(await buildChunks('bin/seal.ts', { plugins: [withoutHookCode] })),
  ...(await buildChunks('bin/hook.ts', { plugins: [following(isHookCode)] })),
};
const transform = { ...shared.transform, define: { CHUNKS: JSON.stringify(chunks) } };
await build({ ...shared, transform, input: 'bin/libra.ts', output: { ...format, file: 'dist/libra.cjs' } });
await build({ ...shared, transform, input: 'bin/sealer.ts', output: { ...format, file: 'dist/seal.cjs' } });
await build({
  ...shared,
  input: 'bin/import-thread.ts',
  output: { ...format, file: 'dist/import-thread.cjs', codeSplitting: false },
});
// SQLite reads this from `__dirname`, which is dist/ for every chunk.
copyFileSync('node_modules/node-sqlite3-wasm/dist/node-sqlite3-wasm.wasm', 'dist/node-sqlite3-wasm.wasm');
chmodSync('dist/libra.cjs', 0o755);
