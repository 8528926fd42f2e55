import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findAgent } from '../../lib/agents/registry.ts';
import { disableAgents } from '../../lib/install/disable.ts';
import { enableAgents } from '../../lib/install/enable.ts';
import { inspectAgent } from '../../lib/install/inspect.ts';
import { LIBRA, sandbox } from '../support/sandbox.ts';

export const SHARED = '.claude/settings.json';
export const LOCAL = '.claude/settings.local.json';
export const HOOKS = '../home/.codex/hooks.json';
export const CONFIG = '../home/.codex/config.toml';

export const group = (command) => ({ hooks: [{ type: 'command', command }] });

/** A sandbox whose PATH has git and libra, and none of this machine's agents. */
export function machine(options) {
  const project = sandbox(options);
  project.env.PATH = `${join(project.root, 'bin')}:/usr/bin:/bin`;
  return project;
}

export function writeScript(project, path, body) {
  project.write(path, `#!/bin/sh\n${body}\n`);
  chmodSync(project.path(path), 0o755);
}

export const installClaude = (project, version) =>
  writeScript(project, '../bin/claude', `echo '${version} (Claude Code)'`);

export const enable = (project, names, { local = false, self = [process.execPath, LIBRA] } = {}) =>
  enableAgents(project.repository, { names, local, self });

export const disable = (project, names = []) => disableAgents(project.repository, names);

export const inspect = (project, name) => inspectAgent(findAgent(name), project.repository);

export const faults = async (project, name) => (await inspect(project, name)).findings.map(({ kind }) => kind);

export const readJson = (project, path) => JSON.parse(project.read(path));

export function editJson(project, path, change) {
  const value = readJson(project, path);
  change(value);
  project.write(path, `${JSON.stringify(value, undefined, 2)}\n`);
}

/** Every file, link and folder of the sandbox with its mode and bytes, but for libra's own empty folders and the repositories it knows. */
export function snapshot({ root }) {
  const describe = (path) => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `-> ${readlinkSync(path)}`;
    return stats.isFile() ? `${stats.mode.toString(8)} ${readFileSync(path, 'latin1')}` : 'folder';
  };
  const entries = readdirSync(root, { recursive: true }).map((path) => [path, describe(join(root, path))]);
  const isOwn = ([path, kind]) =>
    (kind === 'folder' ? /\.git\/libra|\.config(\/libra.*)?$/ : /libra\/repositories/).test(path);
  return Object.fromEntries(entries.filter((entry) => !isOwn(entry)));
}

export const failure = (promise) =>
  promise.then(
    () => new Error('it succeeded'),
    (error) => error,
  );
