import { randomUUID } from 'node:crypto';
import { jsonl } from '../import/support.ts';
import { Log } from './log.ts';

const said = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });

/** Writes a Codex rollout of the kind that marks a rollback in place. */
export class CodexLog extends Log {
  total = { input_tokens: 0, output_tokens: 0 };

  constructor(project, header = {}) {
    super(project);
    this.id = header.id ?? this.id;
    this.path = `${project.home}/.codex/sessions/2026/03/01/rollout-${this.id}.jsonl`;
    this.add('session_meta', { id: this.id, cwd: project.dir, ...header });
  }

  add(type, payload) {
    this.records.push({ timestamp: this.now(), type, payload });
    return this;
  }

  sent(text) {
    return this.add('response_item', said('user', text));
  }

  prompt(message, turn_id = randomUUID()) {
    this.add('turn_context', { turn_id, model: 'gpt-5.5' });
    return this.sent(message).add('event_msg', { type: 'user_message', message });
  }

  /** Each reply costs 10 tokens in and 5 out. */
  reply(message) {
    this.total = { input_tokens: this.total.input_tokens + 10, output_tokens: this.total.output_tokens + 5 };
    const info = { total_token_usage: this.total, last_token_usage: { input_tokens: 10, output_tokens: 5 } };
    this.add('event_msg', { type: 'agent_message', message }).add('response_item', said('assistant', message));
    return this.add('event_msg', { type: 'token_count', info });
  }

  takeBack(num_turns) {
    return this.add('event_msg', { type: 'thread_rolled_back', num_turns });
  }

  name(thread_name) {
    const naming = { id: this.id, thread_name, updated_at: this.now() };
    this.project.write(`${this.project.home}/.codex/session_index.jsonl`, jsonl([naming]));
    return this;
  }

  wrappedPrompt(text) {
    return this.prompt(`# Context from my IDE setup:\n\n## Active file: a.js\n\n## My request for Codex:\n${text}\n`);
  }

  typedCommand(command, output = '') {
    const result = `<result>\nExit code: 0\nDuration: 0.1 seconds\nOutput:\n${output}\n</result>`;
    return this.sent(`<user_shell_command>\n<command>\n${command}\n</command>\n${result}\n</user_shell_command>`);
  }

  subagentResult(completed) {
    const notification = JSON.stringify({ agent_id: 'a1', status: { completed } });
    return this.sent(`<subagent_notification>\n${notification}\n</subagent_notification>`);
  }

  /** Makes this the rollout of a subagent whose session has none. */
  orphan(task, subagent = { thread_spawn: { parent_thread_id: this.id } }) {
    Object.assign(this.records[0].payload, { id: randomUUID(), session_id: this.id, source: { subagent } });
    return this.prompt(task).reply('Ready.');
  }

  housekeeping() {
    return this.orphan('The following is the Codex agent history', { other: 'guardian' });
  }

  unknownRecord() {
    return this.add('event_msg', { type: 'utterance', words: 'Hello' });
  }
}

/** Writes a thread that goes on in another rollout each time that a prompt is edited. */
export class PaginatedCodexLog extends CodexLog {
  #firstOrdinal = 0;
  #startsOfTurns = [];

  save() {
    for (const [index, record] of this.records.entries()) record.ordinal = this.#firstOrdinal + index;
    return super.save();
  }

  prompt(text) {
    this.#startsOfTurns.push(this.#firstOrdinal + this.records.length);
    const item = { type: 'UserMessage', id: randomUUID(), content: [{ type: 'text', text }] };
    this.add('turn_context', { turn_id: randomUUID(), model: 'gpt-5.5' });
    return this.sent(text).add('event_msg', { type: 'item_completed', item });
  }

  takeBack(turns) {
    const [{ payload }] = this.save().records;
    const [cut] = this.#startsOfTurns.splice(-turns);
    this.#firstOrdinal = cut;
    this.records = [];
    this.path = this.path.replace(/(?:_[\w-]{36})?\.jsonl$/, `_${randomUUID()}.jsonl`);
    return this.add('session_meta', { ...payload, history_base: { end_ordinal_exclusive: cut } });
  }
}
