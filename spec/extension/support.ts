import { sandbox } from '../support/sandbox.ts';

export const hook = (fields) => ({ id: 'guard', event: 'PreToolUse', command: 'true', ...fields });

export function declareHooks(project, hooks, fields) {
  project.write(
    'ext/extension.json',
    JSON.stringify({ name: 'demo', version: '1.0.0', hooks, ...fields }, undefined, 2),
  );
}

/** A sandbox with an extension in `ext`. */
export function withExtension(hooks, fields) {
  const project = sandbox({ commit: false });
  declareHooks(project, hooks, fields);
  return project;
}
