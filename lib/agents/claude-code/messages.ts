const NOTICE = /^<(?:task-notification|teammate-message|agent-message|system-reminder)[\s>]/;

/** Whether a message in the user's role was sent by Claude Code itself, such as a background subagent's result. */
export function isNotice(text: string): boolean {
  return NOTICE.test(text);
}

/** What Claude Code adds for the model's eyes: reminders, and what is open in the editor. */
const ADDITION = /^<(system-reminder|ide_opened_file|ide_selection)>/;

/** The record of a command that Claude Code ran itself, such as `/model`, and its output. */
const LOCAL_COMMAND = /^<(?:command-name|local-command-\w+)>/;

export function isAddition(text: string): boolean {
  const name = ADDITION.exec(text)?.[1];
  return name !== undefined && text.trimEnd().endsWith(`</${name}>`);
}

/** What a message in the user's role is; undefined for bookkeeping. */
export function classify(text: string): { kind: string; text?: string; reason?: string } | undefined {
  if (text === '' || LOCAL_COMMAND.test(text)) return undefined;
  if (text.startsWith('[Request interrupted by user')) return { kind: 'stop', reason: 'interrupted' };
  if (text.startsWith('<command-message>')) {
    return { kind: 'prompt', text: `${tagged(text, 'command-name')} ${tagged(text, 'command-args')}`.trim() };
  }
  if (text.startsWith('<bash-input>')) return { kind: 'notice', text: `! ${tagged(text, 'bash-input')}` };
  if (text.startsWith('<bash-stdout>')) {
    return { kind: 'notice', text: `${tagged(text, 'bash-stdout')}\n${tagged(text, 'bash-stderr')}`.trim() };
  }
  return { kind: isNotice(text) ? 'notice' : 'prompt', text };
}

/** A tool's result as the model saw it, less the reminders after it and the line numbers of a file that it read. */
export function withoutFraming(result: string): string {
  const end = result.trimEnd().endsWith('</system-reminder>') ? result.lastIndexOf('<system-reminder>') : -1;
  const text = end < 0 ? result : result.slice(0, end).trimEnd();
  return /^ *\d+→|^ *1\t.*\n *2\t/.test(text) ? text.replaceAll(/^ *\d+[→\t]/gm, '') : text;
}

function tagged(text: string, name: string): string {
  const start = text.indexOf(`<${name}>`);
  return start < 0 ? '' : text.slice(start + name.length + 2, text.lastIndexOf(`</${name}>`));
}
