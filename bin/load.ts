import type { Script } from 'node:vm';

// `require` would look for each module, and make its ES form too.
const fs = process.getBuiltinModule('node:fs');
const vm = process.getBuiltinModule('node:vm');

/** The file in dist/chunks that each entry point was built into. Each chunk's name holds a hash of its content. */
declare const CHUNKS: Readonly<Record<'hook' | 'cli' | 'seal', string>>;

type Wrapper = (exports: object, require: (name: string) => unknown, folder: string) => void;

const REFRESH_CHANCE = 1 / 16;
/** The mode of a folder, not a link to one, that only its owner can use. */
const PRIVATE_FOLDER = 0o40700;

const unsaved: [script: Script, path: string][] = [];
const loaded = new Map<string, object>();

/**
 * Loads an entry point as `require` would, but from V8's compiled form of each chunk, which Node 20 does not cache.
 * Compiling would be half of what a hook costs.
 */
export function load(entry: keyof typeof CHUNKS): object {
  const cache = cacheFolder();
  const loadChunk = (name: string): object => {
    const known = loaded.get(name);
    if (known) return known;
    const exports = {};
    loaded.set(name, exports);
    const run = compile(name, cache).runInThisContext() as Wrapper;
    run(
      exports,
      (wanted) => (wanted.startsWith('./') ? loadChunk(wanted.slice(2)) : process.getBuiltinModule(wanted)),
      __dirname,
    );
    return exports;
  };
  return loadChunk(CHUNKS[entry]);
}

function compile(name: string, cache: string | undefined): Script {
  const filename = `${__dirname}/chunks/${name}`;
  const source = fs.readFileSync(filename, 'utf8');
  const path = cache && `${cache}/${name}.${process.version}.${process.arch}`;
  const cachedData = path ? unlessSystemError(() => intact(readBytes(path, source.length * 16 + 8192))) : undefined;
  const script = new vm.Script(source, { filename, cachedData });
  // The cache holds the functions that have run. It is saved again now and then, to gain those of other commands.
  const isWanted = !cachedData || script.cachedDataRejected || Math.random() < REFRESH_CHANCE;
  if (path && isWanted && unsaved.push([script, path]) === 1) process.on('exit', saveAll);
  return script;
}

/**
 * One read into a generous buffer, which is quicker than `readFileSync` for bytes. Unused capacity is never touched,
 * and a larger file counts as damaged.
 */
function readBytes(path: string, capacity: number): Uint8Array {
  const fd = fs.openSync(path, 'r');
  const bytes = new Uint8Array(capacity);
  const size = fs.readSync(fd, bytes, 0, capacity, 0);
  fs.closeSync(fd);
  return bytes.subarray(0, size);
}

/**
 * V8 does not check its cache, and crashes on a damaged one. So the file holds the cache twice, the second time
 * backwards. Comparing the two takes 0.1 ms, where loading a module for a checksum takes nearly 2 ms.
 */
function withMirror(cache: Buffer): Buffer {
  return Buffer.concat([cache, cache.toReversed()]);
}

/** The cache in a file that `withMirror` made, or undefined if any of it has changed. */
function intact(file: Uint8Array): Uint8Array | undefined {
  const cache = file.subarray(0, file.length >> 1);
  // oxlint-disable-next-line unicorn/no-array-reverse -- in place, which spares a copy
  return cache.length > 0 && Buffer.compare(cache, file.subarray(cache.length).reverse()) === 0 ? cache : undefined;
}

function saveAll(): void {
  for (const [script, path] of unsaved) {
    const temporary = `${path}.${process.pid}`;
    const isSaved = unlessSystemError(() => {
      fs.writeFileSync(temporary, withMirror(script.createCachedData()));
      fs.renameSync(temporary, path);
      return true;
    });
    if (!isSaved) unlessSystemError(() => fs.unlinkSync(temporary));
  }
}

/** The cache is code, so it is used only in a folder that no one else can write to. */
function cacheFolder(): string | undefined {
  if (process.platform === 'win32') return windowsCacheFolder();
  const user = process.getuid?.();
  const folder = `${process.env.TMPDIR || '/tmp'}/libra-code-${user}`;
  if (user === undefined || !folder.startsWith('/')) return undefined;
  return unlessSystemError(() => {
    if (!fs.existsSync(folder)) fs.mkdirSync(folder, { mode: 0o700 });
    const { uid, mode } = fs.lstatSync(folder);
    return uid === user && (mode & ~0o7000) === PRIVATE_FOLDER ? folder : undefined;
  });
}

/** Windows has no modes to check. The user's profile is private, whereas `TEMP` may be shared. */
function windowsCacheFolder(): string | undefined {
  const { USERPROFILE: home, LOCALAPPDATA: local = home && `${home}/AppData/Local` } = process.env;
  if (!local) return undefined;
  const folder = `${local}/Temp/libra-code`;
  return unlessSystemError(() => {
    fs.mkdirSync(folder, { recursive: true });
    return folder;
  });
}

/** A cache that cannot be used only makes libra slower. This file imports nothing of lib/, to stay quick to compile. */
function unlessSystemError<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    return undefined;
  }
}
