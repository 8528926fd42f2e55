// What a spec cannot do to the real machine: set its clock, and have a file system whose names ignore case.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

/** Wraps functions of `node:fs` in this process until it is disposed of. */
function wrapFs(names, wrap) {
  const originals = Object.fromEntries(names.map((name) => [name, fs[name]]));
  for (const name of names) fs[name] = wrap(originals[name]);
  syncBuiltinESMExports();
  return () => {
    Object.assign(fs, originals);
    syncBuiltinESMExports();
  };
}

/** A clock that `step` moves, both for `Date` and for the stamps of files that change afterwards. */
export function settableClock() {
  const RealDate = Date;
  const steps = [];
  const shown = (time) => steps.reduce((sum, { at, by }) => (time >= at ? sum + by : sum), time);
  globalThis.Date = class extends RealDate {
    constructor(...args) {
      super(...(args.length > 0 ? args : [shown(RealDate.now())]));
    }

    static now() {
      return shown(RealDate.now());
    }
  };
  const restore = wrapFs(['statSync', 'lstatSync'], (stat) => (...args) => {
    const stats = stat(...args);
    if (stats) for (const name of ['ctimeMs', 'mtimeMs', 'birthtimeMs']) stats[name] = shown(stats[name]);
    return stats;
  });
  return {
    async step(by) {
      // Stamps lag the clock, so the step is made well between two writes.
      const pause = () => new Promise((resolve) => setTimeout(resolve, 15));
      await pause();
      steps.push({ at: RealDate.now(), by });
      await pause();
    },
    [Symbol.dispose]() {
      globalThis.Date = RealDate;
      restore();
    },
  };
}

/** Makes names under `root` find the file or folder that has them in another case. git folds no accented letter either. */
export function ignoringCase(root) {
  const spelled = (path) => {
    if (!String(path).startsWith(`${root}/`)) return path;
    const find = (folder, name) => {
      const names = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
      return `${folder}/${names.find((other) => other.toLowerCase() === name.toLowerCase()) ?? name}`;
    };
    return String(path)
      .slice(root.length + 1)
      .split('/')
      .reduce(find, root);
  };
  const names = ['lstatSync', 'readFileSync', 'unlinkSync', 'chmodSync', 'accessSync'];
  const restore = wrapFs(
    names,
    (call) =>
      (path, ...rest) =>
        call(spelled(path), ...rest),
  );
  return { [Symbol.dispose]: restore };
}
