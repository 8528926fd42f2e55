import { respondAsChat } from './chat-completions.ts';
import { launch as launchVersion1 } from './opencode.ts';

/** Without `--standalone`, it would leave a server running. */
export function launch(job, url) {
  const { args, env } = launchVersion1({ ...job, extraArgs: ['--standalone', ...job.extraArgs] }, url);
  return { command: '../@opencode/cli-linux-x64/bin/opencode', args, env };
}

export function respond(request) {
  return respondAsChat(request, (step) => {
    if ('shell' in step) return ['shell', { command: step.shell }];
    if ('write' in step) return ['write', { path: step.write, content: step.content }];
    return [step.tool, step.input];
  });
}
