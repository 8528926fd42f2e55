import * as v from 'valibot';
import { Passage } from '../model/passage.ts';
import { groupBy } from '../support/collections.ts';
import { identifiersIn, spaced } from '../text/words.ts';
import { json, type Database } from '../support/sqlite/database.ts';
import { TURNS_PER_SESSION } from './tables.ts';

// Each turn is one row in each of two full-text tables, so that long output does not thin out what was said.

/** The columns of each table, with what a match in them weighs. */
export const PARTS = {
  said: { prompt: 2, reply: 1 },
  done: { command: 1, output: 0.3, notice: 0.3 },
} as const;
export type Part = keyof typeof PARTS;
type Column = keyof typeof PARTS.said | keyof typeof PARTS.done;

export interface TurnText {
  readonly number: number;
  readonly part: Part;
  readonly passages: readonly Passage[];
}

const Passages = json(v.array(Passage));
const StoredText = v.object({ number: v.number(), part: v.picklist(['said', 'done']), passages: Passages });

/** What a subagent says is output, as far as the person is concerned. */
export function columnOf({ kind, field, subagent }: Passage): Column {
  if (field !== 'text') return field === 'input' ? 'command' : 'output';
  if (kind === 'prompt' || kind === 'reply') return subagent === undefined ? kind : 'output';
  return 'notice';
}

export function textsOf(number: number, passages: readonly Passage[]): TurnText[] {
  const parts = groupBy(passages, (passage): Part => (columnOf(passage) in PARTS.said ? 'said' : 'done'));
  return Array.from(parts, ([part, own]) => ({ number, part, passages: own }));
}

export function addTexts(database: Database, session: number, texts: readonly TurnText[]): void {
  for (const text of texts) {
    const { number, part, passages } = text;
    database.insert('passages', [{ session, number, part, passages: JSON.stringify(passages) }]);
    database.insert(part, [rowOf(session, text)]);
  }
}

/** The full-text tables keep no text, so they must be told again what a row held. */
export function deleteTexts(database: Database, session: number): void {
  const sql = 'SELECT number, part, passages FROM passages WHERE session = ? ORDER BY number';
  for (const text of database.all(StoredText, sql, [session])) {
    database.insert(text.part, [{ [text.part]: 'delete', ...rowOf(session, text) }]);
  }
}

/** Until this runs, the words of a deleted row are only marked as gone. */
export function dropDeletedWords(database: Database): void {
  for (const part of Object.keys(PARTS)) database.insert(part, [{ [part]: 'optimize' }]);
}

export function findPassages(database: Database, turn: number, part: Part): Passage[] {
  const sql = 'SELECT passages FROM passages WHERE session = ? AND number = ? AND part = ?';
  return database.column(Passages, sql, [Math.floor(turn / TURNS_PER_SESSION), turn % TURNS_PER_SESSION, part]).flat();
}

function rowOf(session: number, { number, part, passages }: TurnText): Record<string, string | number> {
  const byColumn = groupBy<string, Passage>(passages, columnOf);
  const cells = Object.keys(PARTS[part]).map((column): [string, string] => {
    const text = (byColumn.get(column) ?? []).map((passage) => passage.text).join('\n');
    return [column, `${spaced(text)} ${identifiersIn(text).join(' ')}`.replaceAll('\0', ' ')];
  });
  return { rowid: session * TURNS_PER_SESSION + number, ...Object.fromEntries(cells) };
}
