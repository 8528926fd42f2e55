import { Log } from './log.ts';

/** Writes an Antigravity transcript, which only `import --path` finds. */
export class AntigravityLog extends Log {
  needsPath = true;
  step = 0;
  path = `${this.project.home}/brain/${this.id}/.system_generated/logs/transcript.jsonl`;

  add(source, type, fields) {
    this.records.push({ step_index: this.step++, source, type, status: 'DONE', created_at: this.now(), ...fields });
    return this;
  }

  prompt(text, trailer = '') {
    return this.add('USER_EXPLICIT', 'USER_INPUT', { content: `<USER_REQUEST>\n${text}\n</USER_REQUEST>\n${trailer}` });
  }

  reply(content) {
    return this.add('MODEL', 'PLANNER_RESPONSE', { content });
  }

  wrappedPrompt(text) {
    return this.prompt(text, '<ADDITIONAL_METADATA>\nIt is noon.\n</ADDITIONAL_METADATA>');
  }

  subagentResult(text) {
    const message = `[Message] timestamp=${this.now()} sender=a1 priority=HIGH content=${text}`;
    const content = `This is a <SYSTEM_MESSAGE>.\n\n<SYSTEM_MESSAGE>\n${message}\n</SYSTEM_MESSAGE>`;
    return this.add('SYSTEM', 'SYSTEM_MESSAGE', { content });
  }

  unknownRecord() {
    return this.add('USER_EXPLICIT', 'UTTERANCE', { words: 'Hello' });
  }
}
