import type { ToolEdit } from '../model/tool-view.ts';
import { isObject } from '../support/json.ts';
import { fieldOf } from './content.ts';

/** What an agent calls the parts of a change to one file. */
export interface EditFields {
  readonly before: string;
  /** The first of these that is there. */
  readonly after: readonly string[];
  /** The flag that replaces every match. */
  readonly everywhere?: string;
}

export function editOf(path: string, change: unknown, { before, after, everywhere }: EditFields): ToolEdit {
  const isEverywhere = everywhere !== undefined && isObject(change) && change[everywhere] === true;
  return {
    path,
    before: fieldOf(change, before),
    after: fieldOf(change, ...after),
    ...(isEverywhere && { everywhere: true }),
  };
}

/** A tool's input is one change, unless it lists several under `list`. */
export function changesIn(input: unknown, list: string): unknown[] {
  const listed = isObject(input) ? input[list] : undefined;
  return Array.isArray(listed) ? listed : [input];
}
