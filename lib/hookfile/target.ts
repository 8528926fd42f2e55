/** The shape of the hook files that one tool reads. */
export interface HookFormat {
  /**
   * - `envelope`: `{hooks: {EVENT: [{matcher, hooks: [HANDLER]}]}}`
   * - `flat`: `{hooks: {EVENT: [HANDLER]}}`, each handler with its own matcher
   * - `named-map`: `{NAME: {EVENT: […]}}`, grouped as in the envelope for tool events and flat for the others
   */
  readonly form: 'envelope' | 'flat' | 'named-map';
  /** The top-level keys that a new file starts with. */
  readonly preamble?: Readonly<Record<string, unknown>>;
  /** The events that take a matcher over tool names. */
  readonly toolEvents: readonly string[];
  /** The matcher for every tool; left out where having none means that. */
  readonly matchAll?: string;
  /** Left out where the tool's unit is not known; the tool then gets no time limits. */
  readonly time?: { readonly unit: 'seconds' | 'milliseconds'; readonly fractions: boolean };
  readonly allowsComments?: boolean;
  /** The tool ignores a file that starts with a byte order mark, so the mark is off while libra's hooks are in. */
  readonly rejectsBom?: boolean;
}

export const NEUTRAL_EVENTS = ['PreToolUse', 'UserPromptSubmit'] as const;
export const MATCHER_CLASSES = ['shell'] as const;

export type NeutralEvent = (typeof NEUTRAL_EVENTS)[number];
export type MatcherClass = (typeof MATCHER_CLASSES)[number];

/** A tool that extensions are rendered for. */
export interface Target extends HookFormat {
  readonly name: string;
  readonly label: string;
  readonly versionProbed: string;
  /** Both are relative to the extension's root. */
  readonly manifestFile: string;
  readonly hookFile: string;
  /** The tool's own name for each neutral event, or null where it has no counterpart. */
  readonly events: Readonly<Record<NeutralEvent, string | null>>;
  readonly matchers: Readonly<Record<MatcherClass, string>>;
  /** How a matcher is read. */
  readonly matcherForm: 'names' | 'regex';
  /** What stands for the extension's root, or null where hooks run in it and paths are relative. */
  readonly rootToken: string | null;
  /** What differs on Windows, for a tool that runs hooks in PowerShell there. */
  readonly windows?: {
    /** The handler's field for a command that only Windows runs. */
    readonly field?: string;
    readonly rootToken?: string;
    /** Tools that only Windows has. */
    readonly matchers?: Target['matchers'];
  };
}
