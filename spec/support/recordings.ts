import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fixture } from './sandbox.ts';

const VERBS = {
  SessionStart: 'session-start',
  UserPromptSubmit: 'prompt',
  PreCompact: 'compaction',
  PostCompact: 'compaction',
  Stop: 'stop',
  StopFailure: 'stop',
  Interrupt: 'stop',
  SessionEnd: 'session-end',
  SubagentStart: 'subagent-start',
  SubagentStop: 'subagent-end',
};

/** The verb that a recorded payload is sent with. */
export const verbOf = ({ hook_event_name: event }) =>
  VERBS[event] ?? (event.includes('Model') ? 'model-update' : 'tool-use');

export const jsonLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A recording, as if it had been made in `project`. */
export function relocated(project, name) {
  return fixture(name)
    .replaceAll('-home-dev-project', project.dir.replaceAll(/[^a-z\d]/gi, '-'))
    .replaceAll('/home/dev/project', project.dir)
    .replaceAll('/home/dev/', `${project.home}/`);
}

/** Gives a recorded run's hook payloads, and puts its transcripts where they say. */
export function recordedRun(project, name, subagentTranscript) {
  const payloads = jsonLines(relocated(project, `${name}.hooks.jsonl`));
  const place = (path, source) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, relocated(project, source));
  };
  place(payloads[0].transcript_path, `${name}.transcript.jsonl`);
  const child = payloads.find((payload) => payload.agent_transcript_path)?.agent_transcript_path;
  if (subagentTranscript) place(child, subagentTranscript);
  return payloads;
}
