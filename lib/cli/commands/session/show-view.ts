import type { Marked } from '../../../features/sharing/private.ts';
import type { Summary } from '../../../model/summary.ts';
import type { SessionEvent } from '../../../model/timeline.ts';
import type { Call, Step, Turn } from '../../../model/turn.ts';
import { dateTime, timeSpan } from '../../../text/dates.ts';
import { isObject } from '../../../support/json.ts';
import { plural } from '../../../text/wording.ts';
import { oneLine } from '../../../text/printable.ts';
import { tokenKindsText } from '../../../usage/wording.ts';
import type { Screen, Style } from '../../text/screen.ts';
import { truncate, widthOf } from '../../text/width.ts';
import { wrap } from '../../text/wrap.ts';
import type { SessionText } from './budget.ts';

/** What the header tells. */
export interface Head {
  readonly session: Marked<Summary>;
  /** The numbers of the turns whose changes were taken back. */
  readonly undone: readonly number[];
  readonly redactions: Readonly<Record<string, number>>;
}

/** Even in a pipe, a tool call's one line stops here; `--full` has the rest. */
const LONGEST_LINE = 200;

export function sessionText(head: Head, turns: readonly Turn[], full: boolean, screen: Screen): SessionText {
  const indented = (step: Step): string[] => {
    if (step.event.subagent === undefined) return linesOf(step, full, screen);
    const lines = linesOf(step, full, { ...screen, width: screen.width - 4 }).filter(Boolean);
    return lines.map((line) => `  ${screen.paint('dim', '│')} ${line}`);
  };
  return {
    header: headerOf(head, screen),
    turns: turns.map(({ number, steps }) => ({ number, lines: () => steps.flatMap(indented) })),
  };
}

export function headerOf(
  { session, undone, redactions }: Head,
  { paint, width }: Screen,
  more: Record<string, string> = {},
): string[] {
  const facts = {
    Title: session.title,
    Agent: [session.agent, session.model].filter(Boolean).join(', '),
    Author: session.author,
    Branch: session.branches.join(', '),
    Continues: session.origin,
    Private: session.private ? 'no push sends it' : '',
    PR: session.pull_requests?.join(', '),
    Time: `${timeSpan(session.started_at, session.last_event_at)}, ${session.state}`,
    Work: `${plural(session.turns, 'turn')}, ${plural(session.tool_calls, 'tool call')}`,
    Undone: undone.map((number) => `turn ${number}`).join(', '),
    Tokens: tokenKindsText(session.tokens),
    ...more,
    Redacted: Object.entries(redactions)
      .map(([rule, count]) => `${count} ${rule}`)
      .join(', '),
  };
  const lines = Object.entries(facts).flatMap(([name, value]) =>
    value
      ? wrap(oneLine(value), width - 10).map((line, index) => paint('dim', (index ? '' : name).padEnd(10)) + line)
      : [],
  );
  return [paint('yellow', `${'Session'.padEnd(10)}${oneLine(session.id)}`), ...lines];
}

function linesOf(step: Step, full: boolean, screen: Screen): string[] {
  const { event } = step;
  const { paint, width } = screen;
  const block = (indent: string, style?: Style): string[] =>
    wrap(event.text ?? '', width - indent.length).map((line) =>
      (indent + (style ? paint(style, line) : line)).trimEnd(),
    );
  if (event.kind === 'prompt') return ['', turnHeading(event, screen), ...block('> ', 'bold'), ''];
  if (event.kind === 'reply') return ['', ...block('  '), ''];
  if (event.kind === 'reasoning') return full ? ['', ...block('  ', 'dim'), ''] : [];
  if (event.kind === 'notice' && full) return ['', ...block('  ', 'dim'), ''];
  if (step.tool) return toolLines(step, full, screen);
  const remark = remarkOn(event);
  return remark ? [paint('dim', truncate(`  (${oneLine(remark)})`, Math.min(width, LONGEST_LINE)))] : [];
}

function turnHeading({ turn, at, git, withdrawn }: SessionEvent, { paint }: Screen): string {
  const place = oneLine([git?.branch, git?.head?.slice(0, 7)].filter(Boolean).join(' at '));
  const name = paint('cyan', `Turn ${turn}`) + (withdrawn ? paint('yellow', ' (withdrawn)') : '');
  return `${name}  ${paint('dim', `${dateTime(at)}  ${place}`.trimEnd())}`;
}

function remarkOn({ kind, reason, model, text = '', files = [] }: SessionEvent): string | undefined {
  switch (kind) {
    case 'notice':
    case 'rewind':
      return text.slice(0, 2 * LONGEST_LINE);
    case 'model-update':
      return model && `model is now ${model}`;
    case 'compaction':
      return 'context compacted';
    case 'stop':
      return reason && [reason, text].filter(Boolean).join(': ');
    case 'session-start':
      return reason === 'resume' ? 'resumed' : undefined;
    case 'subagent-start':
      return `subagent ${reason ?? ''} started`;
    case 'checkpoint':
      return files.length > 0 ? `changed ${files.join(', ')}` : undefined;
    default:
      return undefined;
  }
}

function toolLines(
  { event: { files }, tool, view: { action, subject } }: Call,
  full: boolean,
  screen: Screen,
): string[] {
  const { paint, width } = screen;
  const name = oneLine(tool.name ?? 'tool');
  const status = tool.failed ? ` (${tool.exit_code ? `exit ${tool.exit_code}` : 'failed'})` : '';
  const about = (action === 'read' || action === 'edit') && files ? files.join(', ') : subject;
  const room = Math.min(width, LONGEST_LINE) - widthOf(name) - status.length - 5;
  const line = `  ${paint(tool.failed ? 'red' : 'green', '•')} ${paint('blue', name)} ${truncate(oneLine(about.slice(0, 4 * LONGEST_LINE)), room)}`;
  if (!full) return [line.trimEnd() + paint('red', status)];
  const input = wrap(inputText(tool.input), Infinity).map((text) => `      ${text}`);
  const output = tool.output ? wrap(tool.output, Infinity).map((text) => `    ${paint('dim', '|')} ${text}`) : [];
  return [line.trimEnd() + paint('red', status), ...input, ...output];
}

function inputText(input: unknown): string {
  const asText = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));
  if (!isObject(input)) return asText(input);
  return Object.entries(input)
    .map(([name, value]) => [name, asText(value)])
    .map(([name, text = '']) =>
      text.includes('\n') ? `${name}:\n${text.trimEnd().replaceAll(/^/gm, '  ')}` : `${name}: ${text}`,
    )
    .join('\n');
}
