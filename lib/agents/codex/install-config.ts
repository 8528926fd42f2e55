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

/** The text from a header to the end of the last value under it. */
interface Span {
  /** Which of the section's tables it belongs to. */
  readonly key: string;
  /** The header is of a table inside that one. */
  readonly isInner: boolean;
  readonly start: number;
  readonly end: number;
}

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
  for (const { key, isInner, start, end } of spans.toReversed().filter((span) => changes.has(span.key))) {
    const table = changes.get(key);
    if (!table) edited = removeLines(edited, start, end, TABLE_GAP);
    else if (!isInner) edited = splice(edited, start, end, tableLines(section, key, table).join(lineEnding(text)));
  }
  for (const [key, table] of changes) {
    if (!table || spans.some((span) => span.key === key)) continue;
    edited = appendLines(edited, tableLines(section, key, table), TABLE_GAP);
  }
  return edited;
}

function tableSpans(text: string, blocks: Blocks, section: Section): Span[] {
  const skipped = text.startsWith(BOM) ? BOM.length : 0;
  const lineStarts = [skipped, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offsetOf = (at: { line: number; column: number }): number => (lineStarts[at.line - 1] ?? 0) + at.column;
  return blocks.flatMap((block) => {
    if (!('items' in block)) return [];
    const header = block.key.item.value;
    const [key, ...deeper] = header.slice(section.length);
    if (key === undefined || !isDeepStrictEqual(header.slice(0, section.length), section)) return [];
    const last = block.items.findLast((item) => 'value' in item) ?? block.key;
    return { key, isInner: deeper.length > 0, start: offsetOf(block.key.loc.start), end: offsetOf(last.loc.end) };
  });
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
