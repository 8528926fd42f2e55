import * as assert from 'uvu/assert';
import { agentNamed } from '../../lib/agents/registry.ts';
import { inspectAgent } from '../../lib/install/inspect.ts';
import { journal } from '../support/capture.ts';
import { jsonLines, relocated } from '../support/recordings.ts';

/** Gives the `play` of an agent with command hooks, for `fixtures/<agent>/<run>.{hooks,transcript}.jsonl`. */
export function hookPlayer(agent, ...runs) {
  return async (project, { edit = (text) => text, deliveries = 1 } = {}) => {
    const load = (kind) => runs.map((run) => edit(relocated(project, `${agent}/${run}.${kind}.jsonl`))).join('');
    const events = jsonLines(load('hooks')).map((line) =>
      line.payload ? line : { event: line.hook_event_name, payload: line },
    );
    const path = events.map(({ payload }) => payload.transcript_path ?? payload.transcriptPath).find(Boolean);
    project.write(path, load('transcript'));
    return sendHooks(project, agent, events, deliveries);
  };
}

/** Sends each `{ event, payload }` that libra subscribed to, with the verb that libra installed for it. */
export async function sendHooks(project, agent, events, deliveries = 1) {
  const { hooks } = await inspectAgent(agentNamed(agent), project.repository);
  let id;
  for (const { event, payload } of events) {
    const verb = hooks.find((hook) => hook.event === event)?.verb;
    for (let left = verb ? deliveries : 0; left > 0; left--)
      id = journal(project, agent, verb, payload).session_id ?? id;
  }
  return id;
}

/** Gives the `playCalls` of an agent whose hook after a tool is sent `payloadOf(call, project)`. */
export function callPlayer(agent, payloadOf) {
  return (project, calls) =>
    calls.map((call) => journal(project, agent, 'tool-use', payloadOf(call, project)).session_id).at(-1);
}

/** A finished call, in the payload that Claude Code and those who follow it send. */
export function lifecyclePayload({ id, name, input, output }, { dir }) {
  return { session_id: 'calls', cwd: dir, tool_use_id: id, tool_name: name, tool_input: input, tool_response: output };
}

/** Loads an installed plugin as the agent would, so that the commands it starts run in the project's environment. */
export function loadPlugin(project, path) {
  const source = project.read(path).replace('{ cwd,', () => `{ env: ${JSON.stringify(project.env)}, cwd,`);
  assert.match(source, project.home, "the plugin's commands would run with the real home");
  return import(`data:text/javascript,${encodeURIComponent(source)}`);
}
