/** What the shared plugin needs to load in version 2 as well, whose events and way of loading are all new. */
export const VERSION_2_PLUGIN = `
async function setup({ location, session, event }) {
  // Late releases of version 1 call this too, with nothing to listen to.
  if (!event) return;
  const { parents, send, begin, stop, end } = recorderIn(location.directory);
  const known = new Set();
  const busy = new Set();
  const waiting = new Map();
  const answers = new Map();

  // A prompt that is typed during a turn may yet be cancelled, so it counts once it is delivered.
  await session.hook('prompt', async ({ sessionID, messageID, prompt }) => {
    try {
      const { parentID } = await session.get({ sessionID });
      if (parentID) parents.set(sessionID, parentID);
      known.add(sessionID);
      const files = prompt.files?.map(({ name }) => ({ name }));
      const message = { id: messageID, type: 'user', text: prompt.text, files };
      if (busy.has(sessionID)) waiting.set(messageID, message);
      else await begin(sessionID, { message });
    } catch {}
  });

  // One model call is put together from its events, in the form that OpenCode stores.
  const onAnswer = (type, { sessionID, assistantMessageID: id, ...data }, created) => {
    if (type === 'step.started') answers.set(id, { model: data.model, time: { created: data.started }, texts: [], calls: {} });
    if (!answers.has(id)) return;
    const { model, time, texts, calls } = answers.get(id);
    const report = (fields) => send('tool-use', sessionID, { message: { id, model, ...fields } });
    const reportCall = (state, moment) => {
      const call = calls[data.id];
      call.state = { ...data, ...state, input: data.input ?? call.state?.input };
      call.time[moment] = created;
      report({ content: [call] });
    };
    if (type === 'text.ended' || type === 'reasoning.ended') texts.push({ type: type.split('.')[0], text: data.text });
    if (type === 'tool.input.started') calls[data.id] = { type: 'tool', id: data.id, name: data.name, time: {} };
    if (type === 'tool.called') reportCall({ status: 'running' }, 'ran');
    if (type === 'tool.success') reportCall({ status: 'completed' }, 'completed');
    if (type === 'tool.failed') reportCall({ status: 'error' }, 'completed');
    if (type === 'step.ended' || type === 'step.failed') {
      answers.delete(id);
      report({ time, content: texts, tokens: data.tokens, cost: data.cost });
    }
  };

  const onEvent = (type, data, created) => {
    const { sessionID, inboxID } = data;
    if (data.assistantMessageID) onAnswer(type, data, created);
    if (type === 'inbox.delivered' && waiting.has(inboxID)) begin(sessionID, { message: waiting.get(inboxID) });
    if (type === 'inbox.delivered' || type === 'inbox.cancelled') waiting.delete(inboxID);
    if (type === 'execution.started') busy.add(sessionID);
    else if (type.startsWith('execution.') && busy.delete(sessionID)) stop(sessionID);
  };

  // One server may run many projects, and only the prompts tell which sessions are this one's.
  const listening = new AbortController();
  const listen = async () => {
    for await (const { type, data, created } of event.subscribe({ signal: listening.signal })) {
      try {
        if (known.has(data?.sessionID)) onEvent(type.replace('session.', ''), data, created);
      } catch {}
    }
  };
  listen().catch(() => {});

  return () => {
    listening.abort();
    return end();
  };
}

// Version 2 takes only an object, and early releases of version 1 call every export. A release names itself in its flags.
const isVersion1 = process.execArgv.some((flag) => flag.includes('opencode/1.'));
export default isVersion1 ? Libra : { id: 'libra', server: Libra, setup };
`;
