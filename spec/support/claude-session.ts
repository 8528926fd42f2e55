import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectSlug } from '../../lib/agents/claude-code/home.ts';
import { journal, now, readSession, seal } from './capture.ts';
import { run } from './sandbox.ts';

export const USAGE = {
  input_tokens: 10,
  output_tokens: 5,
  cache_read_input_tokens: 100,
  cache_creation_input_tokens: 1,
};

/**
 * Plays Claude Code: fires its hooks and writes its transcript. By default the hooks run in this process and each is
 * sealed at once; with `{ built: true }` they run through the built command, whose sealer is detached.
 */
export class ClaudeSession {
  constructor(project, { id = randomUUID(), built = false, model = 'claude-opus-4-5' } = {}) {
    Object.assign(this, { project, id, built, model });
    this.transcript = join(project.home, '.claude/projects', projectSlug(project.dir), `${id}.jsonl`);
    mkdirSync(dirname(this.transcript), { recursive: true });
  }

  payload(fields) {
    return {
      session_id: this.id,
      transcript_path: this.transcript,
      cwd: this.project.dir,
      prompt_id: this.turn,
      ...fields,
    };
  }

  async hook(verb, fields) {
    if (this.built) return this.project.hook('claude', verb, this.payload(fields));
    journal(this.project, 'claude', verb, this.payload(fields));
    if (verb !== 'tool-use') await this.seal();
  }

  seal(options) {
    return seal(this.project, 'claude-code', this.id, options);
  }

  read() {
    return readSession(this.project, this.id);
  }

  /** One line of the transcript. */
  line(type, content, { message, ...fields } = {}) {
    const reply = type === 'assistant' ? { id: `msg_${randomUUID()}`, model: this.model, usage: USAGE } : {};
    const place = {
      uuid: randomUUID(),
      timestamp: now(),
      sessionId: this.id,
      cwd: this.project.dir,
      promptId: this.turn,
    };
    return `${JSON.stringify({ type, ...place, message: { role: type, content, ...reply, ...message }, ...fields })}\n`;
  }

  append(text) {
    appendFileSync(this.transcript, text);
  }

  async prompt(text) {
    this.turn = randomUUID();
    await this.hook('prompt', { prompt: text });
    this.append(this.line('user', text));
  }

  /** `work` does what the tool does, and gives its output. */
  async tool(name, input, work = async () => '') {
    const call = { tool_name: name, tool_input: input, tool_use_id: `toolu_${randomUUID()}` };
    this.append(this.line('assistant', [{ type: 'tool_use', id: call.tool_use_id, name, input }]));
    await this.hook('tool-use', call);
    const output = (await work()) ?? '';
    await this.hook('tool-use', { ...call, tool_response: output });
    this.append(this.line('user', [{ type: 'tool_result', tool_use_id: call.tool_use_id, content: output }]));
  }

  write(path, content) {
    return this.tool('Write', { file_path: this.project.path(path), content }, () => this.project.write(path, content));
  }

  shell(command) {
    const { dir: cwd, env } = this.project;
    return this.tool('Bash', { command }, async () => (await run('sh', ['-c', command], { cwd, env })).stdout);
  }

  async stop(text = 'Done.') {
    this.append(this.line('assistant', [{ type: 'text', text }], { message: { stop_reason: 'end_turn' } }));
    await this.hook('stop', { last_assistant_message: text });
  }

  /** A whole turn; `work` makes its tool calls. */
  async play(prompt, work = async () => {}, reply = 'Done.') {
    await this.prompt(prompt);
    await work(this);
    await this.stop(reply);
    return this;
  }
}
