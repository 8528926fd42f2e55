import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { quoteWord } from '../../../lib/text/quoting.ts';
import { respondAsChat } from './chat-completions.ts';

const env = {
  NO_COLOR: '1',
  TERM: 'xterm',
  CLINE_NO_AUTO_UPDATE: '1',
  // Otherwise the session runs in a daemon, which would be left behind.
  CLINE_SESSION_BACKEND_MODE: 'local',
};

/** Cline resumes only in a terminal. This types the prompt once the window has its title, and quits after the reply. */
const IN_TERMINAL = String.raw`#!/bin/sh
await() { for _ in $(seq 600); do grep -rqsF "$1" "$2" && break; sleep 0.1; done; sleep 1; }
enter() { printf %s "$1"; sleep 1; printf '\r'; }
{
  await ']0;> ' "$HOME/screen"
  if [ -n "$4" ]; then
    enter /fork; await Y/Enter "$HOME/screen"; printf y; await forkedFromSessionId "$HOME/.cline/data/sessions"; sleep 2
  fi
  enter "$2"
  await "$3" "$HOME/.cline/data/sessions"; while printf '\003'; do sleep 0.3; done
} | script -qfc "stty cols 120 rows 40; $1" "$HOME/screen" >/dev/null
status=$?
# In a terminal, Cline starts its daemon in any mode.
"$5" hub stop >/dev/null
exit $status
`;

/** `resume` in the script is the id of a session to go on with, or with `forks`, to fork. Its last step must then be a `say`. */
export function launch(job, url) {
  const cline = join(job.bin, 'cline');
  const provider = ['--provider', 'openai-compatible', '--apikey', 'made-up-key', '--modelid', 'mock-model'];
  execFileSync(cline, ['auth', ...provider, '--baseurl', `${url}/v1`], { env: { ...job.env, ...env } });
  const args = ['--act', '--auto-approve', 'true', ...job.extraArgs];
  if (!job.resume) return { command: 'cline', args: [...args, job.prompt], env };

  const wrapper = join(job.home, 'in-terminal');
  rmSync(join(job.home, 'screen'), { force: true });
  writeFileSync(wrapper, IN_TERMINAL, { mode: 0o755 });
  const line = [cline, '--id', job.resume, ...args].map(quoteWord).join(' ');
  return {
    command: relative(job.bin, wrapper),
    args: [line, job.prompt, job.steps.at(-1).say, job.forks ? 'fork' : '', cline],
    env,
  };
}

export function respond(request, { cwd }) {
  return respondAsChat(request, (step) => {
    if ('shell' in step) return ['run_commands', { commands: [step.shell] }];
    if ('write' in step) return ['editor', { path: resolve(cwd, step.write), new_text: step.content }];
    return [step.tool, step.input];
  });
}
