import { agents } from '../../lib/agents/registry.ts';

// Each agent of the registry has a file `cases/<name>.ts`, and no spec that reads these loads without it. It exports:
//
//   turn       What its recorded turn holds: the `prompt`, the `file` that it writes first, a part of the `reply`, the
//              names of the calls that `failed`, and the session's `tokens`. `imported` has what differs if no hook saw
//              the turn.
//   play       (project, { edit, deliveries }) → session id. Plays that turn to the installed hooks, each of them
//              `deliveries` times, after passing every recorded text through `edit`. It leaves the agent's history
//              where the agent keeps it.
//   tools      `shell(command)`, `read(path)` and `write(path, content)`, each giving the agent's `{ name, input }`.
//              One that the agent lacks is left out.
//   playCalls  (project, [{ id, name, input, output }]) → session id. Reports finished calls, as the agent would.
//   trust      (project). Does what a user must do before the agent runs a project's hooks. It may be left out.
//   logs       Writers of its transcripts for spec/record/kinds.spec.ts, by label. It may be left out.

export const cases = await Promise.all(
  agents.map(async (agent) => ({ agent, ...(await import(`./cases/${agent.name}.ts`)) })),
);
