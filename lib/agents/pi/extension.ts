/**
 * The source of the extension, which runs inside Pi, since Pi has no command hooks. It stays off `tool_call`, where a
 * failure would block the tool, and its handlers give nothing back, since Pi would take that for a changed message.
 */
export const EXTENSION = `
export default (pi) => {
  const inputs = new Map();

  const send = (verb, { sessionManager, cwd, model }, fields) => {
    const session = { sessionId: sessionManager.getSessionId(), sessionFile: sessionManager.getSessionFile() };
    return sendToLibra(verb, cwd, { ...session, cwd, model: model?.id, time: Date.now(), ...fields });
  };

  pi.on('session_start', ({ reason }, context) => void send('session-start', context, { reason }));

  // libra reads the model's messages from the session's file, if there is one.
  pi.on('message_end', async ({ message }, context) => {
    if (message.role === 'user') await send('prompt', context, { message });
    if (message.role === 'assistant' && !context.sessionManager.getSessionFile()) send('tool-use', context, { message });
  });

  // Pi may tidy a call's arguments in place, and the session's file has them as the model sent them.
  pi.on('tool_execution_start', ({ toolCallId, args }) => void inputs.set(toolCallId, structuredClone(args)));

  pi.on('tool_execution_end', ({ toolCallId: id, toolName: name, result, isError }, context) => {
    send('tool-use', context, { call: { id, name, input: inputs.get(id), content: result?.content, isError } });
    inputs.delete(id);
  });

  pi.on('session_compact', ({ reason }, context) => void send('compaction', context, { reason }));

  // A retry can follow \`agent_end\`. \`agent_settled\` came with entry renderers, in Pi 0.80.4.
  pi.on(pi.registerEntryRenderer ? 'agent_settled' : 'agent_end', async ({ aborted }, context) => {
    await send('stop', context, { reason: aborted ? 'interrupted' : undefined });
  });

  pi.on('session_shutdown', async ({ reason }, context) => {
    send('session-end', context, { reason });
    await libraIsDone();
  });
};
`;
