import { isObject, tryParseJson } from '../../support/json.ts';
import { fieldOf, textOf } from '../content.ts';
import { between } from '../tags.ts';

// What Codex and its editors put around a person's words, and what they send in the person's role.

/** Context that Codex sends in the user's role. */
export const INJECTED = /^\s*(?:<(?:[a-z]+_[a-z_]+|skill)[\s>]|# AGENTS\.md instructions|<\/?image\b)/;

/** Messages that start a turn although no one typed them. */
const AUTOMATIC =
  /^\s*(?:<(?:heartbeat|hook_prompt|codex_delegation|subagent_notification)[\s>]|The following is the Codex agent history)/;

const REQUEST = /^## My request(?: for Codex)?:[ \t]*$/m;
/** The one part of a preamble that the person wrote. */
const COMMENTS = /^# (?:Diff|Browser) comments:/m;
const AGENT_MESSAGE = /^Message Type: .*\n(?:Task name: .*\n)?Sender: (.*)\nPayload:\n?/;

export const isAutomatic = (text: string): boolean => AUTOMATIC.test(text);

/** Parts a prompt from the preamble in which an editor lists open tabs, attached files and the like. */
export function withoutPreamble(message: string): { text: string; preamble?: string } {
  const heading = /^\s*# /.test(message) ? REQUEST.exec(message) : null;
  if (!heading) return { text: message };
  const preamble = message.slice(0, heading.index).trim();
  const text = message.slice(heading.index + heading[0].length).trim();
  if (COMMENTS.test(preamble)) return { text: `${text}\n\n${preamble}`.trim() };
  return { text: text || '[attachment]', preamble };
}

/** What one agent said to another, after the sender's name. */
export function agentMessage(text: string): string {
  const [header, sender] = AGENT_MESSAGE.exec(text) ?? [];
  return header === undefined ? text : `${sender}: ${text.slice(header.length).trim() || '[encrypted message]'}`;
}

/** A subagent's result, which is JSON inside a tag; undefined for any other text. */
export function subagentResult(text: string): string | undefined {
  if (!text.trimStart().startsWith('<subagent_notification>')) return undefined;
  const body = between(text, 'subagent_notification') ?? text;
  const notification = tryParseJson(body);
  if (!isObject(notification)) return body;
  const { status } = notification;
  const [state, result] = (isObject(status) && Object.entries(status)[0]) || [textOf(status)];
  const sender = fieldOf(notification, 'agent_path', 'agent_id') ?? 'subagent';
  return result ? `${sender} ${state}: ${textOf(result)}` : `${sender} ${state}`;
}

/** The objective that a person set with `/goal`; undefined for any other text. */
export function goalIn(text: string): string | undefined {
  if (!text.trimStart().startsWith('<codex_internal_context source="user_goal">')) return undefined;
  const quoted = /User set the goal: (".*")/.exec(text)?.[1];
  return quoted && textOf(tryParseJson(quoted) ?? quoted);
}

/** A `!command` and its result; undefined for any other text. */
export function shellEscapeIn(text: string): { command: string; result: string } | undefined {
  if (!text.trimStart().startsWith('<user_shell_command>')) return undefined;
  const end = text.indexOf('</command>') + '</command>'.length;
  return { command: between(text.slice(0, end), 'command') ?? '', result: between(text.slice(end), 'result') ?? '' };
}
