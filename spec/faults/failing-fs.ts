import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const OPERATIONS = 'open read readFile readdir writeFile appendFile mkdir chmod rename link rm unlink stat realpath';

let plan;

function wrap(owner, name, isAsync) {
  const original = owner[name];
  if (!original) return;
  owner[name] = Object.assign(function (...args) {
    if (!plan || ++plan.count < plan.from || plan.count > plan.to) return original.apply(this, args);
    const error = Object.assign(new Error(`EIO: injected in ${name}`), { code: 'EIO', syscall: name });
    if (isAsync) return Promise.reject(error);
    throw error;
  }, original);
}

const handle = await fs.promises.open(import.meta.filename);
for (const name of ['writeFile', 'chmod', 'sync']) wrap(Object.getPrototypeOf(handle), name, true);
await handle.close();
for (const name of [...OPERATIONS.split(' '), 'write', 'fsync', 'fchmod']) {
  wrap(fs, `${name}Sync`, false);
  wrap(fs.promises, name, true);
}
syncBuiltinESMExports();

/** Runs `work` while its file operations numbered `from` to `to` fail, and tells whether it got that far. */
export async function withFaults(from, to, work) {
  const current = (plan = { from, to, count: 0 });
  await work()
    .catch(() => {})
    .finally(() => (plan = undefined));
  return current.count >= from;
}
