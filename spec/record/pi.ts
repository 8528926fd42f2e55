import { randomBytes } from 'node:crypto';
import { Log } from './log.ts';

const usage = { input: 10, output: 5, cacheRead: 0, cacheWrite: 0, cost: { total: 0.25 } };

/** Writes a Pi session, whose entries hang from `leaf`. */
export class PiLog extends Log {
  leaf = null;
  #turnStarts = [];

  constructor(project, header) {
    super(project);
    const folder = `--${project.dir.slice(1).replaceAll('/', '-')}--`;
    this.path = `${project.home}/.pi/agent/sessions/${folder}/2026-03-01T10-00-00-000Z_${this.id}.jsonl`;
    this.records.push({ type: 'session', version: 3, id: this.id, timestamp: this.now(), cwd: project.dir, ...header });
  }

  add(type, fields) {
    const id = randomBytes(4).toString('hex');
    this.records.push({ type, id, parentId: this.leaf, timestamp: this.now(), ...fields });
    this.leaf = id;
    return this;
  }

  message(role, fields) {
    return this.add('message', { message: { role, ...fields } });
  }

  prompt(text) {
    this.#turnStarts.push(this.leaf);
    return this.message('user', { content: [{ type: 'text', text }] });
  }

  answer(block, stopReason, fields) {
    return this.message('assistant', { content: [block], model: 'gpt-5.5', usage, stopReason, ...fields });
  }

  reply(text) {
    return this.answer({ type: 'text', text }, 'stop');
  }

  call(name, input, text, result) {
    this.answer({ type: 'toolCall', id: 'call_1', name, arguments: input }, 'toolUse');
    return this.message('toolResult', {
      toolCallId: 'call_1',
      toolName: name,
      content: [{ type: 'text', text }],
      ...result,
    });
  }

  takeBack(turns) {
    [this.leaf] = this.#turnStarts.splice(-turns);
    return this;
  }

  name(name) {
    return this.add('session_info', { name });
  }

  typedCommand(command, fields) {
    return this.message('bashExecution', { command, output: '', exitCode: 0, ...fields });
  }

  unknownRecord() {
    return this.message('person', { words: 'Hello' });
  }
}
