// Bundles the entry points into dist/. The hook gets a bundle of its own, since every byte of it is parsed at each event.
import { chmodSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'rolldown';

const shared = {
  platform: 'node',
  logLevel: 'warn',
  transform: { target: 'node20' },
  resolve: {
    mainFields: ['module', 'main'],
    // Its ES build, from which the few calls that libra makes can be picked.
    alias: { 'isomorphic-git': resolve('node_modules/isomorphic-git/index.js') },
  },
};
const output = { dir: 'dist', format: 'cjs', entryFileNames: '[name].cjs', dynamicImportInCjs: false, minify: true };

/** A hook follows no `import()`, so its bundle holds none of them; only the way to the other commands must work. */
const leaveOutLazyCode = {
  name: 'leave-out-lazy-code',
  resolveDynamicImport: (source) => ({ id: source.replace(/\.ts$/, '.cjs'), external: true }),
};

await build({
  ...shared,
  input: ['bin/cli.ts', 'bin/seal.ts'],
  output: { ...output, chunkFileNames: 'chunks/[name]-[hash].cjs', cleanDir: true },
});
await build({ ...shared, input: 'bin/libra.ts', plugins: [leaveOutLazyCode], output });
chmodSync('dist/libra.cjs', 0o755);
