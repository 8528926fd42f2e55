import { viewTool } from '../../agents/registry.ts';
import type { ToolView } from '../../model/tool-view.ts';
import {
  fileUsesOf,
  workingFolders,
  type CommandRun,
  type FileUse,
  type ShellPlace,
} from '../../redact/guards/file-uses.ts';
import { holdsAssignments } from '../../redact/guards/paths.ts';
import { innerScript, isPrinting, isQuiet, programOf, searchesFolders } from '../../redact/guards/programs.ts';
import { commandOf } from '../../redact/redactor.ts';
import { isObject } from '../../support/json.ts';
import { expandHome } from '../../support/paths.ts';
import { normalise } from '../../text/paths.ts';
import type { ShellCommand } from '../../text/shell-parser.ts';
import { gitArguments } from '../../text/shell.ts';
import { shellOf } from '../stamp.ts';
import type { SitedRecord } from './site.ts';
import { unnamedIn, type UnnamedFiles } from './unnamed-files.ts';

/** The files whose content a tool call may hold. */
export interface CallFiles {
  readonly view: ToolView;
  readonly cwd: string;
  readonly uses: readonly Omit<FileUse, 'command'>[];
  /** The folders that it works in, of whose files it may print anything. */
  readonly folders: readonly string[];
  /** Its output may have lines of other files, each after its file's name. */
  readonly searchesFolders: boolean;
  readonly unnamed: readonly UnnamedFiles[];
}

/** The fields in which tools that no adapter knows, such as an MCP server's, name their files. */
const PATH_FIELD = /^(?:(?:file|absolute|search|target|notebook|dir(?:ectory)?)_?)?paths?$|^(?:file|file_?name|uri)$/i;
/** Tools of that kind that work on this machine's files. Another's `path` may be a route or a key. */
const FILE_TOOL = /file|read|write|edit|grep|search|view|open|^rg$/i;
/** A search that is given a glob looks in ignored files too. */
const SEARCH_TOOL = /grep|^rg$|search_file/i;
const PRINTS_NO_FILE = /^(?:ls|pwd|mkdir|touch|rm|mv|cp|chmod|tee|test|\[|true|set|export|for|done|fi|\})$/;

export function filesOf({ record: { agent, tool, guard }, site, cwd: reported }: SitedRecord): CallFiles | undefined {
  if (tool?.input === undefined) return undefined;
  const view = withCommand(viewTool(agent, tool), tool.name, tool.input);
  const { command, cwd = reported } = shellOf(view, reported);
  const place = { cwd, home: site.home ?? '/~' };
  const written = (runs?: readonly CommandRun[]): CallFiles['uses'] =>
    editedBy(view, place, runs).map((path) => ({ path, access: 'written', bodies: [] }));
  if (command !== undefined) {
    const { uses, commands, runs } = fileUsesOf(command, place);
    // The guard has taken the values out of such a file's lines, and the rest of the output is not the file's.
    const isDealtWith = ({ path }: FileUse): boolean =>
      guard === 'credential-lines' && holdsAssignments(path) && path.startsWith(`${normalise(reported, '/')}/`);
    const held = uses.filter((use) => use.access !== 'loaded' && !isDealtWith(use));
    const folders = [...new Set(runs.flatMap(printedFrom))].map((folder) => normalise(folder, '/'));
    return {
      view,
      cwd,
      uses: [...held, ...written(runs), ...runs.flatMap(patchedBy)],
      folders,
      searchesFolders: commands.some((one) => searchesFolders(one) || comparesFolders(one)),
      unnamed: unnamedIn({ uses, commands, runs }),
    };
  }
  const read = view.action === 'read' ? [view.subject] : view.action === 'other' ? namedIn(tool.name, tool.input) : [];
  const shown = [...read, ...addressedIn(tool.input)]
    .filter(Boolean)
    .map((path) => ({ path: resolve(path, place), access: 'shown', bodies: [] }) as const);
  const isSearch = SEARCH_TOOL.test(tool.name ?? '');
  const folders = isSearch && shown.length === 0 ? [normalise(cwd, '/')] : [];
  return { view, cwd, uses: [...shown, ...written()], folders, searchesFolders: isSearch, unnamed: [] };
}

/** The files of a call's edits. A patch in a script starts from the folder of the command that it is given to. */
export function editedBy({ edits, isPlan }: ToolView, place: ShellPlace, runs: readonly CommandRun[] = []): string[] {
  const [cwd = place.cwd] = runs.find(({ command }) => command.heredoc?.includes('*** Begin Patch'))?.folders ?? [];
  return isPlan ? [] : [...new Set(edits.map(({ path }) => resolve(path, { ...place, cwd })))];
}

function resolve(path: string, { cwd, home }: ShellPlace): string {
  return normalise(expandHome(path, home), cwd);
}

function comparesFolders({ words }: ShellCommand): boolean {
  return programOf(words) === 'diff' && words.some((word) => /^(?:-[a-zA-Z]*r|--recursive)/.test(word));
}

/** A diff that a script applies holds the content of files in the folder where that is done. */
function patchedBy(run: CommandRun): CallFiles['uses'] {
  const { command } = run;
  const diff = command.heredoc ?? command.pipedFrom?.heredoc;
  const applies = programOf(command.words) === 'patch' || gitArguments(command)[0] === 'apply';
  if (diff === undefined || !applies) return [];
  return workingFolders(run).map((path) => ({ path, access: 'written', bodies: [diff.trimEnd()] }));
}

/** A program that only prints or writes the files that it names shows nothing of the folder that it runs in. */
function printedFrom(run: CommandRun): readonly string[] {
  const { words } = run.command;
  const isKnown = words.length === 0 || innerScript(run.command) !== undefined || isPrinting(words) || isQuiet(words);
  return isKnown || PRINTS_NO_FILE.test(programOf(words)) ? [] : workingFolders(run);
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
