import type { ToolView } from '../model/tool-view.ts';

/** The files that a call reads or edits. */
export function pathsIn({ action, subject, edits }: ToolView): string[] {
  return (action === 'read' ? [subject] : edits.map(({ path }) => path)).filter(Boolean);
}
