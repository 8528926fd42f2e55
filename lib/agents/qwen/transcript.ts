import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import { jsonlSource } from '../jsonl/source.ts';
import { tryParse } from '../payload.ts';
import { projectFolders, transcriptsIn } from '../project-folders.ts';
import { projectsFolder } from './home.ts';
import { Line, readRecord } from './records.ts';

/** Other files beside them have a second extension. */
const SESSION_FILE = /^[^.]+\.jsonl$/;

const projectSlug = (directory: string): string => directory.replaceAll(/[^A-Za-z0-9]/g, '-');

/** Another agent's records can have the same fields around a message, but it has `content` and no `parts`. */
function ownLine(record: unknown): v.InferOutput<typeof Line> | undefined {
  return isObject(record) && (record.message || record.systemPayload) ? tryParse(Line, record) : undefined;
}

export const source = jsonlSource({
  // Records go through a queue, which a turn's stop hook does not wait for.
  lagMs: 500,

  identify({ head }) {
    const first = head.map(ownLine).find(Boolean);
    return first && { sessionId: first.sessionId, cwd: first.cwd, at: first.timestamp };
  },

  locate: (env, roots) =>
    projectFolders(projectsFolder(env), projectSlug, roots)
      .flatMap((folder) => [join(folder, 'chats'), join(folder, 'chats', 'archive')])
      .flatMap(transcriptsIn)
      .filter((path) => SESSION_FILE.test(basename(path))),

  companions: (path) =>
    transcriptsIn(join(dirname(path).replace(/[\\/]archive$/, ''), '..', 'subagents', basename(path, '.jsonl'))),

  isKnown: (record) => v.is(Line, record),
  read: readRecord,
});
