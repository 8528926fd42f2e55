import { randomUUID } from 'node:crypto';
import { Log } from './log.ts';

/** Writes a Qwen Code transcript, whose records hang from `leaf`. */
export class QwenLog extends Log {
  leaf = null;
  #turnStarts = [];
  path = `${this.project.home}/.qwen/projects/${this.project.dir.replaceAll(/[^a-z\d]/gi, '-')}/chats/${this.id}.jsonl`;

  add(type, fields) {
    const place = { uuid: randomUUID(), parentUuid: this.leaf, sessionId: this.id, cwd: this.project.dir };
    this.records.push({ ...place, timestamp: this.now(), type, ...fields });
    this.leaf = place.uuid;
    return this;
  }

  system(subtype, systemPayload) {
    return this.add('system', { subtype, systemPayload });
  }

  prompt(...texts) {
    this.#turnStarts.push(this.leaf);
    return this.add('user', { message: { role: 'user', parts: texts.map((text) => ({ text })) } });
  }

  reply(text, usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5 }) {
    return this.add('assistant', { model: 'qwen3-coder-plus', message: { parts: [{ text }] }, usageMetadata });
  }

  takeBack(turns) {
    [this.leaf] = this.#turnStarts.splice(-turns);
    return this.system('rewind', {}).system('session_model', {});
  }

  name(customTitle) {
    return this.system('custom_title', { customTitle, titleSource: 'manual' });
  }

  wrappedPrompt(text) {
    const files = [
      '\n--- Content from referenced files ---',
      '\nContent from a.txt:\n',
      'a',
      '\n--- End of content ---',
    ];
    return this.prompt('<system-reminder>It is noon.</system-reminder>', text, ...files);
  }

  subagentResult(displayText) {
    const message = { parts: [{ text: '<task-notification>…</task-notification>' }] };
    return this.add('user', { subtype: 'notification', message, systemPayload: { displayText } });
  }
}
