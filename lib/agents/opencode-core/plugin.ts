import { UNNAMED } from './messages.ts';

/** The plugin, which runs inside the agent, since that has no command hooks. It follows `senderSource`. */
export const PLUGIN = `
// A subagent has a session of its own. Its events are sent under the session that a person started.
function recorderIn(directory) {
  const parents = new Map();
  const sessions = new Set();
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id);

  const send = (verb, id, fields) => {
    const sessionID = rootOf(id);
    const subagent = id === sessionID ? undefined : id;
    sessions.add(sessionID);
    return sendToLibra(verb, directory, { sessionID, subagent, directory, time: Date.now(), ...fields });
  };

  return {
    parents,
    sessions,
    send,
    async begin(id, fields) {
      if (parents.has(id)) send('subagent-start', id);
      await send('prompt', id, fields);
    },
    stop: (id) => send(parents.has(id) ? 'subagent-end' : 'stop', id),
    async end() {
      for (const id of sessions) send('session-end', id);
      sessions.clear();
      await libraIsDone();
    },
  };
}

export const Libra = async ({ directory }) => {
  const { parents, sessions, send, begin, stop, end } = recorderIn(directory);
  const running = new Set();
  const texts = new Map();
  const titles = new Map();
  const undoing = new Set();

  const onPart = (part) => {
    if (part.type === 'text' || part.type === 'reasoning') {
      if (part.time?.start) texts.set(part.id, part);
    } else if (part.type === 'tool' && part.state?.status !== 'pending') {
      const isRunning = part.state?.status === 'running';
      if (!isRunning || !running.has(part.id)) send('tool-use', part.sessionID, { parts: [part] });
      running[isRunning ? 'add' : 'delete'](part.id);
    }
  };

  const onMessage = (message) => {
    if (message.role !== 'assistant' || !message.time?.completed) return;
    const parts = [...texts.values()].filter((part) => part.messageID === message.id);
    for (const part of parts) texts.delete(part.id);
    send('tool-use', message.sessionID, { message, parts });
  };

  const onSession = ({ id, parentID, title }) => {
    const isNamed = title && !/${UNNAMED.source}/.test(title);
    if (parentID || !isNamed || !sessions.has(id) || titles.get(id) === title) return;
    titles.set(id, title);
    send('model-update', id, { title });
  };

  // An undo becomes final at the next prompt, when its messages are removed, the earliest first.
  const onRemoved = ({ sessionID, messageID }) => {
    if (!parents.has(sessionID) && !undoing.has(sessionID)) send('tool-use', sessionID, { undone: messageID });
    undoing.add(sessionID);
  };

  return {
    'chat.message': async ({ sessionID }, { message, parts }) => {
      undoing.delete(sessionID);
      await begin(sessionID, { message, parts: parts?.filter((part) => part.type === 'text') });
    },
    event: async ({ event: { type, properties } }) => {
      const { info, part, sessionID } = properties ?? {};
      if (type.startsWith('session.') && info?.parentID) parents.set(info.id, info.parentID);
      if (type === 'session.created' && info && !info.parentID) send('session-start', info.id);
      if (type === 'message.part.updated' && part) onPart(part);
      if (type === 'message.updated' && info) onMessage(info);
      if (type === 'session.updated' && info) onSession(info);
      if (type === 'message.removed' && sessionID) onRemoved(properties);
      if (type === 'session.compacted') send('compaction', sessionID);
      if (type === 'session.idle') stop(sessionID);
    },
    dispose: end,
  };
};
`;
