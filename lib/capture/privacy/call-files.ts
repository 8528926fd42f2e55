import { viewTool } from '../../agents/registry.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { fileUsesOf, type FileUse } from '../../redact/guards/file-uses.ts';
import { holdsAssignments } from '../../redact/guards/paths.ts';
import { searchesFolders } from '../../redact/guards/programs.ts';
import { commandOf } from '../../redact/redactor.ts';
import { isObject } from '../../support/json.ts';
import { normalise } from '../../text/paths.ts';
import { shellOf } from '../stamp.ts';
import type { SitedRecord } from './site.ts';

/** The files whose content a tool call may hold. */
export interface CallFiles {
  readonly view: ToolView;
  readonly cwd: string;
  readonly uses: readonly Omit<FileUse, 'command'>[];
  /** Its output may have lines of other files, each after its file's name. */
  readonly searchesFolders: boolean;
}

/** The fields in which tools that no adapter knows, such as an MCP server's, name their files. */
const PATH_FIELD = /^(?:(?:file|absolute|search|target|notebook|dir(?:ectory)?)_?)?paths?$|^(?:file|file_?name|uri)$/i;
/** Tools of that kind that work on this machine's files. Another's `path` may be a route or a key. */
const FILE_TOOL = /file|read|write|edit|grep|search|view|open|^rg$/i;
/** A search that is given a glob looks in ignored files too. */
const SEARCH_TOOL = /grep|^rg$|search_file/i;

export function filesOf({ record: { agent, tool, guard }, site, cwd: reported }: SitedRecord): CallFiles | undefined {
  if (tool?.input === undefined) return undefined;
  const view = withCommand(viewTool(agent, tool), tool.name, tool.input);
  const { command, cwd = reported } = shellOf(view, reported);
  const home = site.home ?? '/~';
  const resolve = (path: string): string =>
    normalise(
      path.replace(/^~(?=[\\/]|$)/, () => home),
      cwd,
    );
  const edited = view.isPlan ? [] : view.edits.map(({ path }) => path);
  const written = [...new Set(edited)].map((path) => ({ path: resolve(path), access: 'written', bodies: [] }) as const);
  if (command !== undefined) {
    const { uses, commands } = fileUsesOf(command, { cwd, home });
    // The guard has taken the values out of such a file's lines, and the rest of the output is not the file's.
    const isDealtWith = ({ path }: FileUse): boolean =>
      guard === 'credential-lines' && holdsAssignments(path) && path.startsWith(`${normalise(reported, '/')}/`);
    const held = uses.filter((use) => use.access !== 'loaded' && !isDealtWith(use));
    return { view, cwd, uses: [...held, ...written], searchesFolders: commands.some(searchesFolders) };
  }
  const read = view.action === 'read' ? [view.subject] : view.action === 'other' ? namedIn(tool.name, tool.input) : [];
  const shown = [...read, ...addressedIn(tool.input)]
    .filter(Boolean)
    .map((path) => ({ path: resolve(path), access: 'shown', bodies: [] }) as const);
  return { view, cwd, uses: [...shown, ...written], searchesFolders: SEARCH_TOOL.test(tool.name ?? '') };
}

/** A tool that no adapter knows is a shell if it has a command, unless that says what to do with a file that it names. */
function withCommand(view: ToolView, name: string | undefined, input: unknown): ToolView {
  const subject = view.action === 'other' && namedIn(name, input).length === 0 ? commandOf(input) : undefined;
  return subject === undefined ? view : { ...view, action: 'shell', subject };
}

/** The file that a fetching tool or a browser is sent to. */
function addressedIn(input: unknown): string[] {
  const url = isObject(input) ? input.url : undefined;
  return typeof url === 'string' && url.startsWith('file://') ? [url.slice('file://'.length)] : [];
}

function namedIn(name = '', input: unknown): string[] {
  if (!isObject(input) || !FILE_TOOL.test(name)) return [];
  return Object.entries(input)
    .flatMap(([key, value]) => (PATH_FIELD.test(key) ? value : []))
    .filter((value) => typeof value === 'string')
    .map((path) => path.replace(/^file:\/\//, ''))
    .filter((path) => !path.includes('://') && path.length < 4096);
}
