import { randomUUID } from 'node:crypto';
import { Log } from './log.ts';

/** Writes a Copilot CLI transcript of the kind that gives totals only at an exit. */
export class CopilotLog extends Log {
  #startsOfTurns = [];

  constructor(project) {
    super(project);
    this.path = `${project.home}/.copilot/session-state/${this.id}/events.jsonl`;
    this.add('session.start', { sessionId: this.id, selectedModel: 'auto', context: { cwd: project.dir } });
  }

  add(type, data) {
    this.records.push({ type, data, id: randomUUID(), timestamp: this.now() });
    return this;
  }

  prompt(content) {
    this.#startsOfTurns.push(this.records.length);
    return this.add('user.message', { content });
  }

  reply(content, outputTokens = 5) {
    return this.add('assistant.message', { content, model: 'gpt-5.4', outputTokens });
  }

  exit(count, inputTokens, outputTokens, totalNanoAiu) {
    const totals = { requests: { count }, usage: { inputTokens, outputTokens }, totalNanoAiu };
    return this.add('session.shutdown', { modelMetrics: { 'gpt-5.4': totals } });
  }

  /** Copilot cuts the turns out of its file, so libra has them only if it has read them before. */
  cutBack(turns) {
    [this.records.length] = this.#startsOfTurns.splice(-turns);
    return this.add('session.info', { infoType: 'rewind' });
  }

  name(name) {
    this.project.write(this.path.replace('events.jsonl', 'workspace.yaml'), `name: ${name}\nuser_named: true\n`);
    return this;
  }

  typedCommand(command, content = '') {
    this.add('tool.user_requested', { toolCallId: 'c1', arguments: { command } });
    return this.add('tool.execution_complete', { toolCallId: 'c1', success: true, result: { content } });
  }

  subagentResult(text) {
    return this.add('system.notification', { content: `<system_notification>\n${text}\n</system_notification>` });
  }

  unknownRecord() {
    return this.add('user.message', { parts: ['Hello'] });
  }
}
