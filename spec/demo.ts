// `npm run demo`: replays two recorded sessions through the real hooks in a scratch repository, then reads them.
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { spawnSync } from 'node:child_process';
import { jsonLines, relocated, verbOf } from './support/recordings.ts';
import { LIBRA, sandbox } from './support/sandbox.ts';

const project = sandbox({ env: { TERM: process.env.TERM, NO_COLOR: process.env.NO_COLOR, LIBRA_PAGER: '' } });

function show(command, ...args) {
  console.log(`\n$ ${[command, ...args].join(' ')}`);
  const { status } = spawnSync(command, args, {
    cwd: project.dir,
    env: { ...project.env, GIT_PAGER: 'cat' },
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(1);
}

/** Writes recorded transcript lines as if the agent had just said them. */
function flush(path, lines) {
  mkdirSync(dirname(path), { recursive: true });
  const restamp = (line) => `${JSON.stringify({ ...JSON.parse(line), timestamp: new Date().toISOString() })}\n`;
  appendFileSync(path, lines.map(restamp).join(''));
}

/** How many of the remaining lines the agent had written when it fired this hook. */
function writtenBy(payload, laterPayloads, lines) {
  const turnOf = ({ prompt_id, turn_id }) => prompt_id ?? turn_id;
  const mentions = (id) => (line) => line.includes(`"${id}"`);
  if (payload.hook_event_name === 'PreToolUse') return lines.findIndex(mentions(payload.tool_use_id)) + 1;
  if (payload.tool_use_id) return lines.findLastIndex(mentions(payload.tool_use_id)) + 1;
  if (payload.hook_event_name !== 'Stop') return 0;
  const next = laterPayloads.find((later) => later.prompt && turnOf(later) !== turnOf(payload));
  return next ? lines.findIndex(mentions(turnOf(next))) : lines.length;
}

async function replay(provider, name, subagentTranscript) {
  const linesOf = (file) => relocated(project, file).split('\n').filter(Boolean);
  const payloads = jsonLines(relocated(project, `${name}.hooks.jsonl`));
  const lines = linesOf(`${name}.transcript.jsonl`);
  for (const [index, payload] of payloads.entries()) {
    flush(payloads[0].transcript_path, lines.splice(0, writtenBy(payload, payloads.slice(index + 1), lines)));
    if (payload.agent_transcript_path && payload.agent_type)
      flush(payload.agent_transcript_path, linesOf(subagentTranscript));
    await project.hook(provider, verbOf(payload), payload);
  }
  console.log(`Replayed ${payloads.length} hooks through \`libra hooks ${provider}\`.`);
  return payloads[0].session_id;
}

show('libra', 'agent', 'enable', '--agent', 'claude-code', '--agent', 'codex');
console.log();
await replay('claude', 'claude-code/run-headless', 'claude-code/run-headless.subagent.transcript.jsonl');
const id = await replay('codex', 'codex/run-basic');
show('libra', 'agent', 'session', 'list');
show('libra', 'agent', 'session', 'show', id.slice(0, 8));
show('libra', 'search', 'which', 'session', 'added', 'the', 'greeting');
show('git', 'for-each-ref', '--format=%(refname)', 'refs/libra');
console.log(`\nTo look around:\n  cd ${project.dir}\n  node ${LIBRA} --help`);
