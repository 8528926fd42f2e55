// What a hook on both sides of each tool call adds to it in the real agents, with a model that thinks for 150 ms.
import { delimiter } from 'node:path';
import { trustHash, trustKey } from '../lib/agents/codex/install-trust.ts';
import { AGENT_BIN, drive } from '../spec/real/drivers/drive.ts';
import { benchProject, emptyNode, heading, median, printRow } from './measure.ts';

const CALLS = 25;
const ROUNDS = 3;

const EVENTS = ['PreToolUse', 'PostToolUse'];

function hookFile(command) {
  const groups = EVENTS.map((event) => [event, [{ hooks: [{ type: 'command', command }] }]]);
  return JSON.stringify({ hooks: command ? Object.fromEntries(groups) : {} });
}

const AGENTS = [
  {
    driver: 'claude',
    name: 'claude-code',
    install: (project, command) => project.write('.claude/settings.json', hookFile(command)),
  },
  {
    driver: 'codex',
    name: 'codex',
    install(project, command) {
      const path = `${project.home}/.codex/hooks.json`;
      const entries = command
        ? EVENTS.map((event) => ({
            event,
            handler: { type: 'command', command },
            path: ['hooks', event, 0, 'hooks', 0],
          }))
        : [];
      const trust = entries.map(
        (entry) => `[hooks.state."${trustKey(path, entry)}"]\ntrusted_hash = "${trustHash(entry)}"\n`,
      );
      project.write(path, hookFile(command));
      project.write(`${project.home}/.codex/config.toml`, trust.join(''));
    },
  },
];

async function stepMs(agent, project, setup) {
  const commands = {
    cat: 'cat >/dev/null',
    node: emptyNode(project)
      .line.map((word) => `'${word}'`)
      .join(' '),
  };
  await project.json('agent', 'disable');
  agent.install(project, commands[setup]);
  if (setup === 'libra') await project.json('agent', 'enable', '--agent', agent.name);
  const steps = Array.from({ length: CALLS }, (_, index) => ({ shell: `echo ${index}` }));
  return (await drive(agent.driver, project, { prompt: 'Go', steps, thinkMs: 150 })).stepMs.slice(2);
}

export async function inAgents() {
  heading('Added to each tool call, ms', ['Agent', '`cat`', 'Empty Node hook', 'libra', 'libra ÷ Node hook']);
  for (const agent of AGENTS) {
    using project = await benchProject();
    project.env.PATH += delimiter + AGENT_BIN;
    const samples = { none: [], cat: [], node: [], libra: [] };
    for (let round = 0; round < ROUNDS; round++) {
      for (const [setup, times] of Object.entries(samples)) times.push(...(await stepMs(agent, project, setup)));
    }
    const [cat, node, libra] = ['cat', 'node', 'libra'].map((setup) => median(samples[setup]) - median(samples.none));
    if (node < 2 * Math.abs(cat)) throw new Error(`${agent.name} seems not to have run the hooks to compare with`);
    printRow([agent.name, ...[cat, node, libra].map((ms) => ms.toFixed(1)), `${((100 * libra) / node).toFixed(0)}%`]);
  }
}
