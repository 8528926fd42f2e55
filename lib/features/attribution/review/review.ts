import type { Quote, Reason } from '../../../reasons/reason.ts';
import { compareText } from '../../../support/collections.ts';
import type { Totals } from '../../../usage/totals.ts';
import type { CommitReport } from '../report.ts';
import type { Loss } from './work.ts';

// What `review` prints, as docs/review.md describes it.

/** Where something was said or done. */
export interface Citation {
  readonly session_id: string;
  readonly turn: number;
}

export type Cite = (citation: Citation) => string;

export interface FileLines {
  readonly path: string;
  readonly lines: number;
}

export interface ReviewedTurn extends Reason {
  /** Its prompt turns the agent round. */
  readonly is_correction: boolean;
  /** Its lines in the whole change, the most first. A file from which it only removed has 0. */
  readonly files: readonly FileLines[];
  readonly undone: Loss | null;
}

export interface ReviewedSession {
  readonly id: string;
  readonly agent: string;
  readonly model: string | null;
  readonly author: string | null;
  readonly title: string;
  readonly turns: readonly ReviewedTurn[];
}

export interface Check extends Citation {
  readonly command: string;
  readonly result: 'passed' | 'failed' | 'unknown';
  readonly at: string;
  /** After this run an agent changed one of the branch's files, or someone made a commit of wholly unattributed lines. */
  readonly edits_after: boolean;
}

export interface Review {
  readonly base: string | null;
  readonly head: string;
  readonly problem: (Quote & Citation) | null;
  /** The earliest first. */
  readonly sessions: readonly ReviewedSession[];
  readonly commits: readonly Pick<
    CommitReport,
    'commit' | 'subject' | 'author' | 'date' | 'added_lines' | 'agent_lines'
  >[];
  /** The latest first. */
  readonly checks: readonly Check[];
  /** A file that only lost lines has 0. */
  readonly unattributed: readonly FileLines[];
  readonly totals: Totals & { readonly added_lines: number; readonly agent_lines: number };
}

export function sumOfLines(files: readonly FileLines[]): number {
  return files.reduce((sum, { lines }) => sum + lines, 0);
}

export type CitedTurn = ReviewedTurn & Citation;

/** The turns of all its sessions, the earliest first. */
export function turnsIn({ sessions }: Review): CitedTurn[] {
  return sessions
    .flatMap(({ id, turns }) => turns.map((turn) => ({ ...turn, session_id: id })))
    .sort((a, b) => compareText(a.at ?? '', b.at ?? ''));
}

/** What follows a file's name. */
export function addedText(lines: number): string {
  return lines > 0 ? `+${lines}` : '(only removed)';
}

export function editsText({ edits_after }: Check): string {
  return edits_after ? 'edits came after it' : 'no edits since';
}
