import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { MCP_COMMAND, MCP_MARK, USER_MCP_COMMAND } from '../hookfile/command.ts';
import { openHookFile, OWN_NAME } from '../hookfile/entries.ts';
import { UnparseableFile } from '../hookfile/errors.ts';
import { isExcluded, setVisibility, stopExcludingIfUnused } from '../hookfile/exclude.ts';
import type { JsonDocument } from '../hookfile/json-document.ts';
import type { Plan } from '../hookfile/plan.ts';
import { dropReceipt, readReceipt, repositoryFile, userFile } from '../hookfile/receipts.ts';
import { addEntries, noteBlank, removeEntries, removeSpareContainers, type JsonFile } from '../hookfile/reversible.ts';
import { LibraError } from '../model/errors.ts';
import { userPath } from '../settings/user.ts';
import type { Env } from '../support/environment.ts';
import { isObject } from '../support/json.ts';
import type { McpRegistrar, McpRegistration } from './installer.ts';

/** How a JSON file lists MCP servers by name. */
interface ServerSection {
  /** The top-level key that holds the servers. */
  readonly section: string;
  readonly entry: object;
  readonly format?: JsonFile['format'];
}

interface ProjectServers extends ServerSection {
  /** Relative to the work tree, with `/`. */
  readonly path: string;
  /** A file of servers that is no longer read once this one exists. */
  readonly hides?: string;
}

interface UserServers extends ServerSection {
  path(env: Env): string;
}

/** How most agents' settings describe a server on stdio. */
export const STDIO_ENTRY = { command: MCP_COMMAND[0], args: MCP_COMMAND.slice(1) };
export const USER_STDIO_ENTRY = { command: USER_MCP_COMMAND[0], args: USER_MCP_COMMAND.slice(1) };

/** The file of servers that several agents share. */
export const commonMcpFile = mcpFileRegistrar({
  path: '.mcp.json',
  section: 'mcpServers',
  entry: { type: 'stdio', ...STDIO_ENTRY },
  hides: '.github/mcp.json',
});

export function mcpFileRegistrar(list: ProjectServers): McpRegistrar {
  const { path, format = {} } = list;
  const fileIn = (repository: Repository): JsonFile => ({ ...repositoryFile(repository, path), format });
  return {
    async register(plan, repository, { local }) {
      const file = fileIn(repository);
      if (hasServer(file.path, currentEntry(plan, file, list))) {
        if (!local) await setVisibility(plan, repository, path, false);
        return;
      }
      refuseToHide(plan, repository, list);
      await setVisibility(plan, repository, path, local);
      addServer(plan, file, list);
    },
    unregister(plan, repository) {
      if (removeServer(plan, fileIn(repository), list)) stopExcludingIfUnused(plan, repository, path, MCP_MARK);
    },
    inspect(plan, repository) {
      const registration = findServer(plan, fileIn(repository), list);
      return registration && { ...registration, local: isExcluded(plan, repository, path) };
    },
  };
}

export function userMcpRegistrar(list: UserServers): McpRegistrar<Env> {
  // An agent may keep its servers in the file that has its hooks, whose receipt must outlast the server's.
  const fileOf = (env: Env): JsonFile => ({
    ...userFile(env, list.path(env)),
    receiptsPath: userPath(env, 'mcp-receipts.json'),
    format: list.format ?? {},
  });
  return {
    register(plan, env) {
      const file = fileOf(env);
      if (hasServer(file.path, currentEntry(plan, file, list))) return;
      addServer(plan, file, list);
      // Agents keep keys in such a file.
      plan.write(file.path, plan.read(file.path), { mode: 0o600 });
    },
    unregister: (plan, env) => void removeServer(plan, fileOf(env), list),
    inspect: (plan, env) => findServer(plan, fileOf(env), list),
  };
}

/** A file that does not name libra is not parsed, so that a fault in it stops no command but `enable --mcp`. */
function currentEntry(plan: Plan, file: JsonFile, { section }: ServerSection): unknown {
  const namesLibra = plan.read(file.path)?.includes(`"${OWN_NAME}"`);
  return namesLibra ? openHookFile(plan, file).get([section, OWN_NAME]) : undefined;
}

function addServer(plan: Plan, file: JsonFile, { section, entry }: ServerSection): void {
  const document = openHookFile(plan, file);
  const hasSection = checkSection(document, section);
  addEntries(plan, file, { document, isFirst: true }, (blanks) => {
    if (!hasSection) return document.append([], { [OWN_NAME]: entry }, section);
    noteBlank(document, [section], blanks);
    document.append([section], entry, OWN_NAME);
  });
}

/** Tells whether libra had registered there. */
function removeServer(plan: Plan, file: JsonFile, list: ServerSection): boolean {
  if (!isOwnServer(currentEntry(plan, file, list))) {
    const wasRegistered = readReceipt(plan, file) !== undefined;
    dropReceipt(plan, file);
    return wasRegistered;
  }
  const document = openHookFile(plan, file);
  removeEntries(plan, file, document, (blanks) => {
    document.remove([list.section, OWN_NAME]);
    removeSpareContainers(document, [list.section], blanks);
  });
  return true;
}

function findServer(plan: Plan, file: JsonFile, list: ServerSection): McpRegistration | undefined {
  const isPresent = startsLibra(currentEntry(plan, file, list));
  return isPresent || readReceipt(plan, file) ? { file: file.path, isPresent, local: true } : undefined;
}

/** Whether libra wrote this entry. One that the user wrote is never changed or removed. */
export function isOwnServer(entry: unknown): boolean {
  return JSON.stringify(entry ?? '').includes(MCP_MARK);
}

/** Whether an entry starts `libra mcp`, in libra's form or in the user's. */
export function startsLibra(entry: unknown): boolean {
  const words = isObject(entry) ? [entry.command, entry.args].flat().join(' ') : '';
  return words.includes('libra') && /\smcp\b/.test(words);
}

/** Whether the entry that has libra's name is there already. Throws if the name is another server's. */
export function hasServer(file: string, entry: unknown): boolean {
  if (entry === undefined || startsLibra(entry)) return entry !== undefined;
  throw new LibraError('file-in-the-way', `${file} has another MCP server named "${OWN_NAME}"`, {
    hint: 'Rename that server and run the command again. libra has changed nothing.',
  });
}

function refuseToHide(plan: Plan, { workTree }: Repository, { path, hides }: ProjectServers): void {
  if (!hides || plan.read(join(workTree, path)) !== undefined || !existsSync(join(workTree, hides))) return;
  throw new LibraError('file-in-the-way', `a new ${path} would be read in place of ${hides}`, {
    hint: `Move ${hides} to ${path} and run the command again. libra has changed nothing.`,
  });
}

/** Whether the document has the section. Some agents also read servers at the top level, but only if it has none. */
function checkSection(document: JsonDocument, section: string): boolean {
  const servers = document.get([section]);
  if (isObject(servers)) return true;
  if (servers !== undefined) throw new UnparseableFile(document.file, `"${section}" is not an object`);
  const isServer = (value: unknown): boolean => isObject(value) && typeof (value.command ?? value.url) === 'string';
  if (!Object.values(document.get([]) as object).some(isServer)) return false;
  throw new UnparseableFile(document.file, `its servers are not under "${section}"`);
}
