/** Text that one tool call put into one file. */
export interface ToolEdit {
  /** As the agent wrote it. */
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
  /** Every occurrence of `before` was replaced. */
  readonly everywhere?: boolean;
}

/** A tool call in terms that every agent shares. */
export interface ToolView {
  readonly action: 'shell' | 'read' | 'edit' | 'other';
  /** The command, path or query that says what the call did. */
  readonly subject: string;
  readonly edits: readonly ToolEdit[];
  /** The folder that a command was told to run in, if the call names one. */
  readonly folder?: string;
  /** The edit is of a plan that the agent keeps in a folder of its own. */
  readonly isPlan?: boolean;
}
