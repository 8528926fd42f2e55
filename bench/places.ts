// Many repositories on one machine: a hook where nothing is recorded, and a search of all of them.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { projectSlug } from '../lib/agents/claude-code/home.ts';
import { benchProject, emptyNode, heading, libra, row, time } from './measure.ts';
import { writeSession } from './workload.ts';

const REPOSITORIES = 30;
const SESSIONS_IN_EACH = 30;

function addRepository(project, number) {
  const added = Object.assign(project.at(`../work/${number}`), { root: project.root });
  const folder = join(project.home, '.claude/projects', projectSlug(added.dir));
  for (const path of [added.dir, folder]) mkdirSync(path, { recursive: true });
  added.git('init', '--quiet');
  for (let index = 0; index < SESSIONS_IN_EACH; index++)
    writeSession(folder, added.dir, number * SESSIONS_IN_EACH + index);
  time(added, libra('import'));
  return added;
}

export async function inManyPlaces() {
  using project = await benchProject();
  const [first] = Array.from({ length: REPOSITORIES }, (_, number) => addRepository(project, number));
  heading(`${REPOSITORIES} repositories of ${SESSIONS_IN_EACH} sessions`);
  for (const command of ['search why does the handler retry', 'session list', 'stats']) {
    const one = { name: 'one repository', ...libra(command) };
    await row(first, `\`${command.replace(/ why.*/, '')} --all-repos\``, libra(`${command} --all-repos`), one);
  }

  time(first, libra('enable --agent claude-code --global ..'));
  const call = {
    tool_name: 'Edit',
    tool_input: { file_path: project.path('README.md'), old_string: 'a', new_string: 'b' },
  };
  const hook = {
    ...libra('hooks claude tool-use --user-wide'),
    input: JSON.stringify({ session_id: 'elsewhere', cwd: project.dir, ...call }),
  };
  await row(project, '`hooks claude tool-use`, not recorded', hook, emptyNode(project), 61);
}
