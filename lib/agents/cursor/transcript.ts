import { basename, dirname, join } from 'node:path';
import { listFolder, listPaths } from '../../support/files.ts';
import { readLines } from '../jsonl/lines.ts';
import { jsonlSource } from '../jsonl/source.ts';
import { projectFolders } from '../project-folders.ts';
import { projectsFolder, subagentAt } from './home.ts';
import { isMessage, isTurnEnd, readRecord } from './records.ts';
import { slugOf, workspaceNamed } from './workspace.ts';

const WORKSPACE_SLUG = /([^\\/]+)[\\/]agent-transcripts[\\/]/;

export const source = jsonlSource({
  reader: 1,
  isRewritten: true,

  // The stop hook comes before the turn's last reply.
  lagMs: 500,

  identify({ path, head }) {
    if (!head.some(isMessage)) return undefined;
    const slug = WORKSPACE_SLUG.exec(path)?.[1];
    const files = head.flatMap((record) => readRecord(record, 0, {}, path)).flatMap(({ paths = [] }) => paths);
    const sessionId = subagentAt(path)?.sessionId ?? basename(path, '.jsonl');
    return { sessionId, cwd: slug && workspaceNamed(slug, files) };
  },

  // Older versions keep each transcript beside the folders of the newer ones.
  locate: (env, roots) =>
    projectFolders(projectsFolder(env), slugOf, roots)
      .map((project) => join(project, 'agent-transcripts'))
      .flatMap((folder) =>
        listFolder(folder).map((name) => join(folder, name, name.endsWith('.jsonl') ? '' : `${name}.jsonl`)),
      ),

  companions: (path) => listPaths(join(dirname(path), 'subagents')),

  // The next turn is written over the line that ended the last, so reading goes on from before that line.
  *split(content, offset) {
    let reached = offset;
    for (const { record, end } of readLines(content, offset)) {
      if (!isTurnEnd(record)) reached = end;
      yield { record, end: reached };
    }
  },

  isBookkeeping: isTurnEnd,
  isKnown: (record) => isMessage(record) || isTurnEnd(record),
  read: readRecord,
});
