/** Environment variables, handed down from the entry point. */
export type Env = Readonly<Record<string, string | undefined>>;

/** Where and how libra was started. */
export interface Invocation {
  readonly cwd: string;
  readonly env: Env;
  /** The command that starts this libra again: Node, then the script. */
  readonly self: readonly [node: string, script: string];
}
