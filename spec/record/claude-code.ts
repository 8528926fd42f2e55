import { randomUUID } from 'node:crypto';
import { claudePath, claudeRecords, jsonl } from '../import/support.ts';

/** Writes a Claude Code transcript whose records name their parents. */
export class ClaudeLog {
  id = randomUUID();
  records = [];
  leaf = null;
  #project;
  #say;
  #parentsOfPrompts = [];

  constructor(project) {
    this.#project = project;
    this.#say = claudeRecords(this.id, project.dir);
    this.path = claudePath(project, project.dir, this.id);
  }

  add(...records) {
    for (const record of records) {
      this.records.push({ ...record, parentUuid: this.leaf });
      this.leaf = record.uuid;
    }
    return this;
  }

  user(content, fields) {
    return this.add(this.#say.prompt(content, fields));
  }

  prompt(text) {
    this.#parentsOfPrompts.push(this.leaf);
    return this.user(text);
  }

  /** Each reply costs 10 tokens in and 5 out. */
  reply(text, fields) {
    return this.add(this.#say.reply(text, fields));
  }

  shell(command, output, toolUseResult) {
    const [call, result] = this.#say.tool('Bash', { command }, output);
    return this.add(call, { ...result, toolUseResult });
  }

  takeBack(turns) {
    [this.leaf] = this.#parentsOfPrompts.splice(-turns);
    return this;
  }

  name(customTitle) {
    this.records.push({ type: 'custom-title', customTitle, sessionId: this.id });
    return this;
  }

  linkPullRequest(prUrl) {
    this.records.push({ type: 'pr-link', prUrl, prNumber: 7, prRepository: 'team/app', sessionId: this.id });
    return this;
  }

  wrappedPrompt(text) {
    return this.prompt(
      `<system-reminder>The date has changed.</system-reminder>\n<ide_selection>a.js</ide_selection>\n${text}`,
    );
  }

  typedCommand(command) {
    return this.user(`<bash-input>${command}</bash-input>`);
  }

  subagentResult(text) {
    return this.user(`<task-notification>\n<task-id>a1</task-id>\n<result>${text}</result>\n</task-notification>`);
  }

  /** Makes this the file of a subagent whose session has none. */
  orphan(task) {
    const fields = { isSidechain: true, agentId: 'a1' };
    this.path = claudePath(this.#project, this.#project.dir, 'agent-a1');
    return this.user(task, fields).reply('Ready.', fields);
  }

  housekeeping() {
    return this.orphan('Warmup');
  }

  unknownRecord() {
    return this.user(undefined, { message: { parts: ['Hello'] } });
  }

  save(path = this.path) {
    this.#project.write(path, jsonl(this.records));
    return this;
  }
}
