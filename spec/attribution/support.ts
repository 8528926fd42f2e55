import { findWriters } from '../../lib/features/attribution/blame.ts';
import { gitBlame } from '../../lib/features/attribution/git-blame.ts';
import { reportCommit, reportLine } from '../../lib/features/attribution/report.ts';
import { openInputs } from '../../lib/features/attribution/inputs.ts';
import { explain } from '../../lib/features/attribution/why.ts';
import { Sessions } from '../../lib/sessions/sessions.ts';
import { ClaudeSession } from '../support/claude-session.ts';

export const text = (...lines) => `${lines.flat().join('\n')}\n`;

/** Four lines that no other name shares, but for the last. */
export const code = (name) => [
  `export function ${name}(input) {`,
  `  const ${name}Result = transform(input, '${name} options');`,
  `  return validate(${name}Result, 'the result of ${name}');`,
  '}',
];

export async function blamed(project, path, ranges = []) {
  using sessions = await Sessions.open(project.repository);
  const lines = await gitBlame(project.repository, path, ranges);
  return (await findWriters(await openInputs(sessions), path, lines)).map(reportLine);
}

/** A character for each line: its session's one-letter id, or a dot. */
export async function authors(project, path, ranges) {
  return (await blamed(project, path, ranges)).map(({ session_id }) => session_id ?? '.').join('');
}

export async function why(project, target = 'HEAD') {
  using sessions = await Sessions.open(project.repository);
  return (await explain(await openInputs(sessions), project.dir, [target])).map(reportCommit)[0];
}

/** One turn of a new session, whose id is `id`. */
export const turn = (project, id, work) => new ClaudeSession(project, { id }).play(`Prompt of ${id}`, work);

export function edit(session, path, old_string, new_string, replace_all = false) {
  const { project } = session;
  return session.tool('Edit', { file_path: project.path(path), old_string, new_string, replace_all }, () =>
    project.write(path, project.read(path)[replace_all ? 'replaceAll' : 'replace'](old_string, new_string)),
  );
}

export function read(session, path) {
  return session.tool('Read', { file_path: session.project.path(path) }, () => session.project.read(path));
}

/** The project with git's clock moved by some hours. */
export function shifted(project, hours) {
  const date = `${Math.floor(Date.now() / 1000 + hours * 3600)} +0000`;
  return project.at('.', { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
}

/** Commits a person's files an hour ago. */
export function existing(project, files) {
  for (const [path, content] of Object.entries(files)) project.write(path, content);
  shifted(project, -1).commit('Before');
}
