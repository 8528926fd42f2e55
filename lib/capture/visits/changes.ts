import { posix } from 'node:path';
import { viewTool } from '../../agents/registry.ts';
import { unlessSystemError } from '../../model/errors.ts';
import type { ToolCall } from '../../model/event.ts';
import { fileUsesOf, type ShellPlace } from '../../redact/guards/file-uses.ts';
import { pathMatcher } from '../../redact/guards/paths.ts';
import { listFolder } from '../../support/files.ts';
import { normalise, onDisk } from '../../text/paths.ts';
import { editedBy } from '../privacy/call-files.ts';
import { shellOf } from '../stamp.ts';
import { targetsOf } from './targets.ts';

/** What a tool call may change, as `normalise` spells it. */
export interface CallChanges {
  /** The files whose content it writes. */
  readonly files: readonly string[];
  /** Whatever else it removes, moves or runs a program on. */
  readonly targets: readonly string[];
  readonly isCommand: boolean;
}

const MAX_MATCHES = 200;

export function changesOf(agent: string, tool: ToolCall, place: ShellPlace): CallChanges {
  const view = viewTool(agent, tool);
  const { command, cwd = place.cwd } = shellOf(view, place.cwd);
  const here = { ...place, cwd: normalise(cwd, '/') };
  if (command === undefined) return { files: editedBy(view, here), targets: [], isCommand: false };
  const { uses, runs } = fileUsesOf(command, here);
  const written = uses.filter(({ access }) => access === 'written').map(({ path }) => path);
  return {
    files: [...editedBy(view, here, runs), ...written.filter((path) => !/[*?$]/.test(path))],
    targets: [...written, ...runs.flatMap(targetsOf)].flatMap(withMatches),
    isCommand: true,
  };
}

/** A wildcard may stand for several repositories, as in a loop over every folder. */
function withMatches(path: string): string[] {
  const [, folder, pattern, rest = ''] = /^([^*?]*\/)([^/]*[*?][^/]*)(.*)$/s.exec(path) ?? [];
  if (folder === undefined || pattern === undefined) return [path];
  const names = (unlessSystemError(() => listFolder(onDisk(folder))) ?? []).filter((name) => !name.startsWith('.'));
  const matches = names.filter(pathMatcher([pattern])).slice(0, MAX_MATCHES);
  return [path, ...matches.map((name) => posix.join(folder, name) + rest)];
}
