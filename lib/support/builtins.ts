import { createRequire } from 'node:module';

interface SlowBuiltins {
  'node:child_process': typeof import('node:child_process');
  'node:crypto': typeof import('node:crypto');
}

/** Loads a module on first use. Each of these adds about 5 ms to the start of a hook, and most hooks need neither. */
export function builtin<Name extends keyof SlowBuiltins>(name: Name): SlowBuiltins[Name] {
  return createRequire(import.meta.url)(name) as SlowBuiltins[Name];
}
