import { code, text } from '../attribution/support.ts';
import { ClaudeSession } from '../support/claude-session.ts';

export const ID = 'abc12345-0000-4000-8000-000000000000';
export const REQUEST = 'Keep the job queue in SQLite, because Redis would be one more server to run';

/** A session whose second turn wrote src/queue.js, committed on the branch `queue`. */
export async function queueWork(project) {
  project.git('switch', '--quiet', '--create', 'queue');
  const session = new ClaudeSession(project, { id: ID });
  await session.play('Look at how jobs are run today');
  await session.play(REQUEST, () => session.write('src/queue.js', text(code('enqueue'))));
  return { session, commit: project.commit('Add the queue') };
}
