import type { ToolEdit, ToolView } from '../model/tool-view.ts';
import { filesInPatch, sideOf, type FilePatch, type Hunk } from '../text/diff.ts';

/** The paths that an `apply_patch` text names. */
export function pathsInPatch(patch: string): string[] {
  return filesInPatch(patch).flatMap((file) => [...movedFrom(file), file.path]);
}

export function patchView(patch: string): ToolView {
  return { action: 'edit', subject: pathsInPatch(patch).join(', '), edits: editsInPatch(patch) };
}

/** The hunks of an `apply_patch` text. A moved file's hunks are under its new name. */
export function editsInPatch(patch: string): ToolEdit[] {
  return filesInPatch(patch).flatMap((file) => {
    const { path, hunks } = file;
    const edits = hunks
      .filter(({ lines }) => lines.some((line) => /^[+-]/.test(line)))
      .map((hunk) => ({ path, before: textOf(hunk, 'before'), after: textOf(hunk, 'after') }));
    return [...movedFrom(file).map((from) => ({ path: from })), ...(edits.length > 0 ? edits : [{ path }])];
  });
}

function movedFrom({ oldPath, path }: FilePatch): string[] {
  return oldPath === undefined || oldPath === path ? [] : [oldPath];
}

function textOf(hunk: Hunk, side: 'before' | 'after'): string {
  return sideOf(hunk, side)
    .map((line) => `${line}\n`)
    .join('');
}
