/** What a search can be narrowed to: kinds of event, and the two sides of a tool call. */
export const KINDS = ['prompt', 'reply', 'reasoning', 'notice', 'tool-use', 'command', 'output'];
