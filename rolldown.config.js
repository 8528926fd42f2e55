import { defineConfig } from 'rolldown';

const shared = { platform: 'node', resolve: { mainFields: ['module', 'main'] }, transform: { target: 'node20' } };
const output = { dir: 'dist', format: 'cjs', entryFileNames: '[name].cjs', dynamicImportInCjs: false, minify: true };

/** A hook follows no `import()`, so its bundle holds none of them; only the way to the other commands must work. */
const leaveOutLazyCode = {
  name: 'leave-out-lazy-code',
  resolveDynamicImport: (source) => ({ id: source.replace(/\.ts$/, '.cjs'), external: true }),
};

export default defineConfig([
  {
    ...shared,
    input: ['bin/cli.ts'],
    output: { ...output, chunkFileNames: 'chunks/[name]-[hash].cjs', cleanDir: true },
  },
  { ...shared, input: 'bin/libra.ts', plugins: [leaveOutLazyCode], output },
]);
