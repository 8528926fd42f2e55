import { isDeepStrictEqual } from 'node:util';
import { parseDocument, patch, type TomlDocument } from '@decimalturn/toml-patch';
import { UnparseableFile } from '../../hookfile/errors.ts';
import { appendLines, BOM, lineEnding, removeLines, splice, withoutBom } from '../../hookfile/text-edit.ts';
import { messageOf } from '../../model/errors.ts';
import { isObject } from '../../support/json.ts';

type Table = Record<string, unknown>;
type Blocks = TomlDocument['cst'];

/** The tables under `hooks.state` in config.toml, by key. */
export type States = Readonly<Record<string, Table>>;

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

export function statesOf(file: string, { hooks = {} }: Table): States {
  const state = isObject(hooks) ? (hooks.state ?? {}) : undefined;
  if (isObject(state) && Object.values(state).every(isObject)) return state as States;
  throw new UnparseableFile(file, '"hooks.state" is not a table of tables');
}

/** Changes the config's states, and keeps every other byte. */
export function changeStates(file: string, text: string, change: (states: States) => States): string {
  const { config, blocks } = parseConfig(file, text);
  const current = statesOf(file, config);
  const wanted = change(current);
  const keys = [...new Set([...Object.keys(current), ...Object.keys(wanted)])];
  const changed = keys.filter((key) => !isDeepStrictEqual(current[key], wanted[key]));
  if (changed.length === 0) return text;
  const edited = editTables(text, blocks, new Map(changed.map((key) => [key, wanted[key]])));
  if (holds(file, edited, wanted)) return edited;
  // The states are written inline or with dotted keys, which a table of their own would clash with.
  return patch(text, { ...config, hooks: { ...(config.hooks as Table), state: wanted } });
}

/** Writes each state as a table of its own, as Codex does. */
function editTables(text: string, blocks: Blocks, changes: ReadonlyMap<string, Table | undefined>): string {
  const spans = tableSpans(text, blocks);
  let edited = text;
  for (const [key, [start, end]] of [...spans].toReversed().filter(([name]) => changes.has(name))) {
    const state = changes.get(key);
    if (state) edited = splice(edited, start, end, tableLines(key, state).join(lineEnding(text)));
    else edited = removeLines(edited, start, end, TABLE_GAP);
  }
  for (const [key, state] of changes) {
    if (state && !spans.has(key)) edited = appendLines(edited, tableLines(key, state), TABLE_GAP);
  }
  return edited;
}

/** From each state table's header to the end of its last value. */
function tableSpans(text: string, blocks: Blocks): Map<string, [start: number, end: number]> {
  const skipped = text.startsWith(BOM) ? BOM.length : 0;
  const lineStarts = [skipped, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offsetOf = (at: { line: number; column: number }): number => (lineStarts[at.line - 1] ?? 0) + at.column;
  const spans = new Map<string, [number, number]>();
  for (const block of blocks) {
    if (!('items' in block)) continue;
    const [hooks, state, key, ...deeper] = block.key.item.value;
    const last = block.items.findLast((item) => 'value' in item) ?? block.key;
    if (hooks !== 'hooks' || state !== 'state' || key === undefined || deeper.length > 0) continue;
    spans.set(key, [offsetOf(block.key.loc.start), offsetOf(last.loc.end)]);
  }
  return spans;
}

function tableLines(key: string, state: Table): string[] {
  const values = Object.entries(state).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return [`[hooks.state.${JSON.stringify(key)}]`, ...values];
}

function holds(file: string, text: string, states: States): boolean {
  try {
    return isDeepStrictEqual(statesOf(file, parseConfig(file, text).config), states);
  } catch (error) {
    if (error instanceof UnparseableFile) return false;
    throw error;
  }
}
