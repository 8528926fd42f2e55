import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { dirname, join, win32 } from 'node:path';
import { unlessSystemError } from '../../model/errors.ts';
import { MAX_CONTENT_BYTES } from '../../model/limits.ts';
import { listTree } from '../../support/files.ts';

// Beside `<id>.jsonl`, Claude Code keeps a folder `<id>` for the session's subagents and its longest outputs.

/** Leaves room for redaction markers, which can be longer than what they replace. */
const LARGEST_SPILL_BYTES = 0.9 * MAX_CONTENT_BYTES;

/** From the path of the session's transcript, or of a subagent's. */
function folderOf(transcript: string): string {
  return /^(.*)[\\/]subagents[\\/]/.exec(transcript)?.[1] ?? transcript.replace(/\.jsonl$/, '');
}

/** A workflow's subagents are in folders of their own. Calls that are no part of the conversation are in a `.record`. */
export function subagentsOf(transcript: string): string[] {
  const folder = join(transcript.replace(/\.jsonl$/, ''), 'subagents');
  return existsSync(folder) ? listTree(folder).filter((path) => /\.jsonl(?:\.record)?$/.test(path)) : [];
}

/** Whether a subagent's file has its session's transcript near it. Early versions keep the two side by side. */
export function hasParent(transcript: string, sessionId: string): boolean {
  const parents = [`${folderOf(transcript)}.jsonl`, join(dirname(transcript), `${sessionId}.jsonl`)];
  return parents.some((path) => path !== transcript && existsSync(path));
}

/**
 * An output that was too long for the transcript, if its file is still there and can be stored. A transcript may come
 * from anyone, so only the file's name is taken from it, and a link is not followed.
 */
export function readSpilled(transcript: string, savedAs: string): string | undefined {
  const folder = join(folderOf(transcript), 'tool-results');
  const path = join(folder, win32.basename(savedAs.replaceAll('\0', '')));
  return unlessSystemError(() => {
    const stats = lstatSync(path);
    const isStorable = lstatSync(folder).isDirectory() && stats.isFile() && stats.size <= LARGEST_SPILL_BYTES;
    return isStorable ? readFileSync(path, 'utf8').trimEnd() : undefined;
  });
}
