import type { Draft } from '../agent.ts';

type Message = Pick<Draft, 'kind' | 'text' | 'reason'>;

const NOTIFICATION = /^<(?:task|bash|agent)-notification>/;
const RELAYED = /^<((?:teammate|agent|cross-session)-message|user-prompt-submit-hook|system-reminder)(?:\s[^>]*)?>/;

/** What Claude Code adds for the model's eyes: reminders, what is open in the editor, and where an image is from. */
const ADDITIONS = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics', 'local-command-caveat'];
const IMAGE_NOTE = /^\[Image(?::| source:) [^\n]*\]$/;

/** Commands that Claude Code carries out itself. Most of them also follow a caveat that says so. */
const OWN_COMMANDS = new Set(
  `add-dir agents clear color compact config context cost doctor effort exit export fast help hooks ide login logout mcp
  memory model permissions plugin quit release-notes rename resume rewind status theme usage`.split(/\s+/),
);

const ENTITIES = new Map([
  ['&lt;', '<'],
  ['&gt;', '>'],
  ['&amp;', '&'],
]);

/** A message without the additions before and after it. */
export function withoutAdditions(message: string): string {
  if (IMAGE_NOTE.test(message)) return '';
  let text = message.trim();
  const { length } = text;
  for (let name; (name = ADDITIONS.find((one) => text.startsWith(`<${one}>`) && text.includes(`</${one}>`)));) {
    text = text.slice(text.indexOf(`</${name}>`) + name.length + 3).trimStart();
  }
  for (let name; (name = ADDITIONS.find((one) => text.endsWith(`</${one}>`) && text.includes(`\n<${one}>`)));) {
    text = text.slice(0, text.lastIndexOf(`\n<${name}>`)).trimEnd();
  }
  return text.length === length ? message : text;
}

/** What a message in the user's role is; undefined for bookkeeping. `isLocal` says that no model call follows it. */
export function classify(text: string, isLocal = false): Message | undefined {
  if (text === '' || text.startsWith('<local-command-')) return undefined;
  if (text.startsWith('[Request interrupted by user')) return { kind: 'stop', reason: 'interrupted' };
  if (/^<command-(?:name|message)>/.test(text)) return commandOf(text, isLocal);
  const notice = noticeOf(text);
  return notice === undefined ? { kind: 'prompt', text } : { kind: 'notice', text: notice };
}

/** A command that starts work is a prompt. Of any other, only the arguments are worth keeping. */
function commandOf(record: string, isLocal: boolean): Message | undefined {
  const [name, args] = [tagged(record, 'command-name'), tagged(record, 'command-args')];
  const text = `${name} ${args}`.trim();
  const isOwn = record.startsWith('<command-name>') && (isLocal || OWN_COMMANDS.has(name.replace('/', '')));
  const startsWork = name === '/goal' ? !/^(?:clear)?$/.test(args.trim()) : !isOwn;
  if (startsWork) return { kind: 'prompt', text };
  return args.trim() === '' ? undefined : { kind: 'notice', text };
}

/** The readable text of a message that does not start a person's turn; undefined for one that does. */
export function noticeOf(text: string): string | undefined {
  if (text.startsWith('<bash-input>')) return `! ${tagged(text, 'bash-input')}`;
  if (text.startsWith('<bash-stdout>')) return `${tagged(text, 'bash-stdout')}\n${tagged(text, 'bash-stderr')}`.trim();
  if (text.startsWith('<user-memory-input>')) return `# ${tagged(text, 'user-memory-input')}`;
  if (NOTIFICATION.test(text)) {
    const [head = ''] = text.split('<result>', 1);
    const parts = [tagged(head, 'summary'), tagged(head, 'event'), tagged(text, 'result')].filter(Boolean);
    return parts.join('\n\n').replaceAll(/&(?:lt|gt|amp);/g, (entity) => ENTITIES.get(entity) ?? entity) || text;
  }
  const [opening, name] = RELAYED.exec(text) ?? [];
  if (opening === undefined) return undefined;
  const sender = /\b(?:teammate_id|from)="([^"]+)"/.exec(opening)?.[1];
  const body = text.slice(opening.length).replace(`</${name}>`, '').trim();
  return sender === undefined ? body : `${sender}: ${body}`;
}

function tagged(text: string, name: string): string {
  const start = text.indexOf(`<${name}>`);
  const end = text.lastIndexOf(`</${name}>`);
  return start < 0 ? '' : text.slice(start + name.length + 2, end < 0 ? undefined : end);
}
