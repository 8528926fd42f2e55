interface SlowBuiltins {
  'node:child_process': typeof import('node:child_process');
  'node:crypto': typeof import('node:crypto');
  'node:os': typeof import('node:os');
  'node:v8': typeof import('node:v8');
}

/** Loads a module on first use. Each of these adds milliseconds to the start of a hook, and most hooks need none. */
export function builtin<Name extends keyof SlowBuiltins>(name: Name): SlowBuiltins[Name] {
  return process.getBuiltinModule(name) as SlowBuiltins[Name];
}
