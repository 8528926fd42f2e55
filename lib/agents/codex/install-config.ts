import { isDeepStrictEqual } from 'node:util';
import { parseDocument, patch, type TomlDocument } from '@decimalturn/toml-patch';
import { UnparseableFile } from '../../hookfile/errors.ts';
import { appendLines, BOM, lineEnding, removeLines, splice, withoutBom } from '../../hookfile/text-edit.ts';
import { messageOf } from '../../model/errors.ts';
import { isObject } from '../../support/json.ts';

type Table = Record<string, unknown>;
type Blocks = TomlDocument['cst'];

/** The keys that lead to a table of tables in config.toml, such as `hooks.state`. */
type Section = readonly string[];

/** The tables of a section, by key. */
export type Tables = Readonly<Record<string, Table>>;

const TABLE_GAP = 2;

export function parseConfig(file: string, text: string): { config: Table; blocks: Blocks } {
  const toml = withoutBom(text);
  try {
    const document = parseDocument(toml);
    return { config: structuredClone(document.toJsObject as Table), blocks: document.cst };
  } catch (error) {
    // Every error here is the parser's, and it throws even a TypeError on some bad TOML, such as a last line `key.`.
    // Its message quotes the file, which may hold a key.
    const [, line, column] = /\((\d+), (\d+)\)/.exec(messageOf(error)) ?? [];
    throw new UnparseableFile(file, `it is not valid TOML${line ? ` at line ${line}, column ${column}` : ''}`);
  }
}

export function tablesAt(file: string, config: Table, section: Section): Tables {
  const tables = section.reduce<unknown>((table, key) => (isObject(table) ? (table[key] ?? {}) : undefined), config);
  if (isObject(tables) && Object.values(tables).every(isObject)) return tables as Tables;
  throw new UnparseableFile(file, `"${section.join('.')}" is not a table of tables`);
}

/** Changes the tables of one section, and keeps every other byte. */
export function changeTables(file: string, text: string, section: Section, change: (tables: Tables) => Tables): string {
  const { config, blocks } = parseConfig(file, text);
  const current = tablesAt(file, config, section);
  const wanted = change(current);
  const keys = [...new Set([...Object.keys(current), ...Object.keys(wanted)])];
  const changed = keys.filter((key) => !isDeepStrictEqual(current[key], wanted[key]));
  if (changed.length === 0) return text;
  const edited = editTables(text, blocks, section, new Map(changed.map((key) => [key, wanted[key]])));
  if (holds(file, edited, section, wanted)) return edited;
  // The tables are written inline or with dotted keys, which a header of their own would clash with.
  return patch(text, withSection(config, section, wanted));
}

function withSection(table: Table, [key, ...deeper]: Section, tables: Tables): Table {
  return key === undefined ? tables : { ...table, [key]: withSection((table[key] ?? {}) as Table, deeper, tables) };
}

/** Writes each table under a header of its own, as Codex does. */
function editTables(
  text: string,
  blocks: Blocks,
  section: Section,
  changes: ReadonlyMap<string, Table | undefined>,
): string {
  const spans = tableSpans(text, blocks, section);
  let edited = text;
  for (const [key, [start, end]] of [...spans].toReversed().filter(([name]) => changes.has(name))) {
    const table = changes.get(key);
    if (table) edited = splice(edited, start, end, tableLines(section, key, table).join(lineEnding(text)));
    else edited = removeLines(edited, start, end, TABLE_GAP);
  }
  for (const [key, table] of changes) {
    if (table && !spans.has(key)) edited = appendLines(edited, tableLines(section, key, table), TABLE_GAP);
  }
  return edited;
}

/** From each table's header to the end of its last value. */
function tableSpans(text: string, blocks: Blocks, section: Section): Map<string, [start: number, end: number]> {
  const skipped = text.startsWith(BOM) ? BOM.length : 0;
  const lineStarts = [skipped, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offsetOf = (at: { line: number; column: number }): number => (lineStarts[at.line - 1] ?? 0) + at.column;
  const spans = new Map<string, [number, number]>();
  for (const block of blocks) {
    if (!('items' in block)) continue;
    const header = block.key.item.value;
    const key = header.at(-1);
    const last = block.items.findLast((item) => 'value' in item) ?? block.key;
    if (key === undefined || !isDeepStrictEqual(header.slice(0, -1), section)) continue;
    spans.set(key, [offsetOf(block.key.loc.start), offsetOf(last.loc.end)]);
  }
  return spans;
}

function tableLines(section: Section, key: string, table: Table): string[] {
  const values = Object.entries(table).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return [`[${[...section, /^\w+$/.test(key) ? key : JSON.stringify(key)].join('.')}]`, ...values];
}

function holds(file: string, text: string, section: Section, tables: Tables): boolean {
  try {
    return isDeepStrictEqual(tablesAt(file, parseConfig(file, text).config, section), tables);
  } catch (error) {
    if (error instanceof UnparseableFile) return false;
    throw error;
  }
}
