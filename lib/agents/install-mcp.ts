import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { MCP_COMMAND, MCP_MARK } from '../hookfile/command.ts';
import { openHookFile, OWN_NAME } from '../hookfile/entries.ts';
import { UnparseableFile } from '../hookfile/errors.ts';
import { isExcluded, setVisibility, stopExcludingIfUnused } from '../hookfile/exclude.ts';
import type { JsonDocument } from '../hookfile/json-document.ts';
import type { Plan } from '../hookfile/plan.ts';
import { dropReceipt, readReceipt, repositoryFile } from '../hookfile/receipts.ts';
import { addEntries, noteBlank, removeEntries, removeSpareContainers, type JsonFile } from '../hookfile/reversible.ts';
import { LibraError } from '../model/errors.ts';
import { isObject } from '../support/json.ts';
import type { McpRegistrar } from './installer.ts';

/** A JSON file in the project that lists MCP servers by name. */
interface ServerList {
  /** Relative to the work tree, with `/`. */
  readonly path: string;
  /** The top-level key that holds the servers. */
  readonly section: string;
  readonly entry: object;
  readonly format?: JsonFile['format'];
  /** A file of servers that is no longer read once this one exists. */
  readonly hides?: string;
}

/** How most agents' settings describe a server on stdio. */
export const STDIO_ENTRY = { command: MCP_COMMAND[0], args: MCP_COMMAND.slice(1) };

/** The file of servers that several agents share. */
export const commonMcpFile = mcpFileRegistrar({
  path: '.mcp.json',
  section: 'mcpServers',
  entry: { type: 'stdio', ...STDIO_ENTRY },
  hides: '.github/mcp.json',
});

export function mcpFileRegistrar(list: ServerList): McpRegistrar {
  const { path, section, entry, format = {} } = list;
  const fileIn = (repository: Repository): JsonFile => ({ ...repositoryFile(repository, path), format });
  /** A file that does not name libra is not parsed, so that a fault in it stops no command but `enable --mcp`. */
  const currentEntry = (plan: Plan, file: JsonFile): unknown =>
    plan.read(file.path)?.includes(`"${OWN_NAME}"`) ? openHookFile(plan, file).get([section, OWN_NAME]) : undefined;

  return {
    async register(plan, repository, { local }) {
      const file = fileIn(repository);
      if (hasServer(file.path, currentEntry(plan, file))) {
        if (!local) await setVisibility(plan, repository, path, false);
        return;
      }
      refuseToHide(plan, repository, list);
      await setVisibility(plan, repository, path, local);
      const document = openHookFile(plan, file);
      const hasSection = checkSection(document, section);
      addEntries(plan, file, { document, isFirst: true }, (blanks) => {
        if (!hasSection) return document.append([], { [OWN_NAME]: entry }, section);
        noteBlank(document, [section], blanks);
        document.append([section], entry, OWN_NAME);
      });
    },

    unregister(plan, repository) {
      const file = fileIn(repository);
      if (isOwnServer(currentEntry(plan, file))) {
        const document = openHookFile(plan, file);
        removeEntries(plan, file, document, (blanks) => {
          document.remove([section, OWN_NAME]);
          removeSpareContainers(document, [section], blanks);
        });
      } else if (readReceipt(plan, file)) dropReceipt(plan, file);
      else return;
      stopExcludingIfUnused(plan, repository, path, MCP_MARK);
    },

    inspect(plan, repository) {
      const file = fileIn(repository);
      const isPresent = startsLibra(currentEntry(plan, file));
      if (!isPresent && !readReceipt(plan, file)) return undefined;
      return { file: file.path, isPresent, local: isExcluded(plan, repository, path) };
    },
  };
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

function refuseToHide(plan: Plan, { workTree }: Repository, { path, hides }: ServerList): void {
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
