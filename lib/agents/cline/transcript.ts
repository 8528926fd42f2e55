import { basename, dirname } from 'node:path';
import { listFolder, listPaths } from '../../support/files.ts';
import { isObject } from '../../support/json.ts';
import { documentSource } from '../document/source.ts';
import { someNumber, tryParse } from '../payload.ts';
import { timeOf } from '../time.ts';
import { MESSAGES_SUFFIX, messagesPath, sessionsFolder } from './home.ts';
import { manifestOf, nameOf } from './manifest.ts';
import { isKnown, readRecord, sessionOf } from './messages.ts';

const isMessages = (path: string): boolean => path.endsWith(MESSAGES_SUFFIX);

export const source = documentSource({
  reader: 1,
  list: 'messages',

  // A turn reaches the disk about 50 ms after its stop hook starts, and no hook ends a session.
  lagMs: 500,

  identify({ path, head: [header, first] }) {
    const sessionId = sessionOf(header);
    if (sessionId === undefined || !isObject(first)) return undefined;
    return { sessionId, cwd: manifestOf(path, sessionId)?.cwd, at: timeOf(tryParse(someNumber, first.ts)) };
  },

  ignoresRoots: true,
  locate: (env) => listFolder(sessionsFolder(env)).map((id) => messagesPath(env, id)),

  // Each subagent has a file in the session's folder.
  companions(path) {
    const folder = dirname(path);
    const isOwnFolder = basename(path) === basename(folder) + MESSAGES_SUFFIX;
    return isOwnFolder ? listPaths(folder).filter(isMessages) : [];
  },

  isCandidate: isMessages,
  isBookkeeping: (record) => sessionOf(record) !== undefined,
  nameOf,
  isKnown,
  read: readRecord,
});
