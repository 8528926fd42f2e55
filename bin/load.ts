import { lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** The file in dist/chunks that each entry point was built into. Each chunk's name holds a hash of its content. */
declare const CHUNKS: Readonly<Record<'hook' | 'cli' | 'seal', string>>;

type Wrapper = (exports: object, require: (name: string) => unknown) => void;

const loaded = new Map<string, object>();

/**
 * Loads an entry point as `require` would, but from V8's compiled form of each chunk, which Node 20 does not cache.
 * Compiling would be half of what a hook costs.
 */
export function load(entry: keyof typeof CHUNKS): object {
  // Node has had this since 20.16.
  if (!('getBuiltinModule' in process)) Object.assign(process, { getBuiltinModule: require });
  const cache = cacheFolder();
  const loadChunk = (name: string): object => {
    const known = loaded.get(name);
    if (known) return known;
    const exports = {};
    loaded.set(name, exports);
    const run = compile(name, cache).runInThisContext() as Wrapper;
    run(exports, (wanted) => (wanted.startsWith('./') ? loadChunk(wanted.slice(2)) : require(wanted)));
    return exports;
  };
  return loadChunk(CHUNKS[entry]);
}

function compile(name: string, cache: string | undefined): Script {
  const filename = `${__dirname}/chunks/${name}`;
  const source = `(function(exports,require){${readFileSync(filename, 'utf8')}\n})`;
  if (cache === undefined) return new Script(source, { filename });

  const path = `${cache}/${name}.${process.version}.${process.arch}`;
  const cachedData = quietly(() => readFileSync(path));
  const cached = cachedData && new Script(source, { filename, cachedData });
  // V8 rejects the cache under other flags, and rewriting it at each such start would cost more than having none.
  if (cached) return cached;

  // Every function is compiled now, so that the cache serves whichever of them a later run calls.
  const v8 = require('node:v8') as typeof import('node:v8');
  v8.setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  v8.setFlagsFromString('--lazy');
  quietly(() => {
    writeFileSync(`${path}.${process.pid}`, script.createCachedData());
    renameSync(`${path}.${process.pid}`, path);
  });
  return script;
}

/** The cache is code, so it is used only in a folder that no one else can write to. */
function cacheFolder(): string | undefined {
  const user = process.getuid?.();
  const folder = `${process.env.TMPDIR || '/tmp'}/libra-code-${user}`;
  if (user === undefined || !folder.startsWith('/')) return undefined;
  return quietly(() => {
    if (!lstatSync(folder, { throwIfNoEntry: false })) mkdirSync(folder, { mode: 0o700 });
    const stats = lstatSync(folder);
    return stats.isDirectory() && stats.uid === user && (stats.mode & 0o077) === 0 ? folder : undefined;
  });
}

/** Without its cache, libra is only slower. */
function quietly<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
