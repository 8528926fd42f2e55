import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { projectSlug } from '../../lib/agents/claude-code/home.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { readSession } from '../support/capture.ts';

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Builds the records of a Claude Code transcript, a second apart. */
export function claudeRecords(sessionId, cwd, startedAt = '2026-03-01T10:00:00Z') {
  let seconds = 0;
  const line = (type, message, fields) => {
    const timestamp = new Date(Date.parse(startedAt) + 1000 * seconds++).toISOString();
    return { parentUuid: null, type, uuid: randomUUID(), timestamp, sessionId, cwd, message, ...fields };
  };
  const usage = { input_tokens: 10, output_tokens: 5 };
  const answer = (content, fields) =>
    line('assistant', { id: `msg_${randomUUID()}`, model: 'claude-opus-4-5', content, usage }, fields);
  return {
    prompt: (text, fields = {}) => line('user', { content: text }, fields),
    reply: (text, fields = {}) => answer([{ type: 'text', text }], fields),
    tool(name, input, output = '', fields = {}) {
      const id = `toolu_${randomUUID()}`;
      const result = { content: [{ type: 'tool_result', tool_use_id: id, content: output }] };
      return [answer([{ type: 'tool_use', id, name, input }], fields), line('user', result, fields)];
    },
  };
}

export const claudePath = (project, cwd, name) =>
  join(project.home, '.claude/projects', projectSlug(cwd), `${name}.jsonl`);

/** Puts a session where Claude Code keeps it, and gives its path. */
export function keepClaudeSession(project, id, { cwd = project.dir, at, build } = {}) {
  const say = claudeRecords(id, cwd, at);
  const path = claudePath(project, cwd, id);
  project.write(path, jsonl(build?.(say) ?? [say.prompt(`Work on ${id}`), say.reply('Done.')]));
  return path;
}

/** Imports one file with this text, and reads the session back. */
export async function importText(project, id, text, name = `${id}.jsonl`) {
  const path = join(project.home, 'elsewhere', name);
  project.write(path, text);
  const result = await importSessions(project.repository, { path });
  return { result, ...(await readSession(project, id)) };
}

export const storedIds = (project) =>
  project.git('for-each-ref', '--format=%(refname:lstrip=4)', 'refs/libra/traces').split('\n').filter(Boolean).sort();
