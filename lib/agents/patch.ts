import type { ToolEdit } from '../model/tool-view.ts';

const HEADER = /^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)$/gm;

/** The paths that an `apply_patch` text names. */
export function pathsInPatch(patch: string): string[] {
  return Array.from(patch.matchAll(HEADER), ([, path = '']) => path.trim());
}

/** The hunks of an `apply_patch` text. A moved file's hunks are under its new name. */
export function editsInPatch(patch: string): ToolEdit[] {
  const [, ...parts] = patch.split(HEADER);
  return parts.flatMap((body, index) => {
    const path = index % 2 === 1 ? parts[index - 1]?.trim() : undefined;
    if (path === undefined) return [];
    const hunks = body.split(/^@@.*$/m).filter((hunk) => /^[+-]/m.test(hunk));
    if (hunks.length === 0) return [{ path }];
    return hunks.map((hunk) => ({ path, before: side(hunk, '-'), after: side(hunk, '+') }));
  });
}

function side(hunk: string, sign: '+' | '-'): string {
  return hunk
    .split('\n')
    .filter((line) => line.startsWith(sign) || line.startsWith(' '))
    .map((line) => `${line.slice(1)}\n`)
    .join('');
}
