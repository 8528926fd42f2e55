import * as v from 'valibot';
import { tryParse } from '../payload.ts';
import type { ReaderMemory } from './format.ts';

/**
 * Gives the way to a reader's part of a cursor's memory, which is parsed once for all the records of a read. Changes to
 * it are saved. Every field of the schema is optional.
 */
export function memoryOpener<Memory>(schema: v.GenericSchema<unknown, Memory>): (saved: ReaderMemory) => Memory {
  const parsed = new WeakMap<ReaderMemory, Memory>();
  return (saved) => {
    let memory = parsed.get(saved);
    if (!memory) {
      memory = tryParse(schema, saved.reader) ?? v.parse(schema, {});
      parsed.set(saved, (saved.reader = memory));
    }
    return memory;
  };
}
