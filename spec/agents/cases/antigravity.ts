import { AntigravityLog } from '../../record/antigravity.ts';
import { journal } from '../../support/capture.ts';
import { hookPlayer } from '../play.ts';

export const turn = {
  prompt: 'Add a greeting file',
  file: 'hello.txt',
  reply: 'Added hello.txt.',
  failed: ['run_command'],
  tokens: { input: 0, output: 0, cache_read: 0, cache_write: 0 },
};

export const tools = {
  shell: (CommandLine) => ({ name: 'run_command', input: { CommandLine } }),
  read: (AbsolutePath) => ({ name: 'view_file', input: { AbsolutePath } }),
  write: (TargetFile, CodeContent) => ({ name: 'write_to_file', input: { TargetFile, CodeContent } }),
};

export const play = hookPlayer('antigravity', 'run-basic');

/** Only the transcript has a call's output. */
export function playCalls(project, calls) {
  const log = new AntigravityLog(project).prompt('Look around');
  for (const { name, input: args, output: content } of calls)
    log.add('MODEL', 'PLANNER_RESPONSE', { tool_calls: [{ name, args }] }).add('MODEL', 'GENERIC', { content });
  const payload = { conversationId: log.id, workspacePaths: [project.dir], transcriptPath: log.save().path };
  return journal(project, 'antigravity', 'stop', payload).session_id;
}

export const logs = { antigravity: AntigravityLog };
