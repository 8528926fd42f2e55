import { randomUUID } from 'node:crypto';
import { jsonl } from '../import/support.ts';

/** Writes a transcript whose records are a second apart. */
export class Log {
  id = randomUUID();
  records = [];
  #time = Date.parse('2026-03-01T10:00:00Z');

  constructor(project) {
    this.project = project;
  }

  now() {
    return new Date((this.#time += 1000)).toISOString();
  }

  save(path = this.path) {
    this.project.write(path, jsonl(this.records));
    return this;
  }
}
