import { mkdirSync } from 'node:fs';
import { sandbox } from './sandbox.ts';

/** A new repository with one commit, and the same home as `project`. */
export function repositoryAt(project, path) {
  const repository = project.at(path);
  mkdirSync(repository.dir, { recursive: true });
  repository.git('init', '--quiet');
  repository.commit('Start');
  return repository;
}

/** A plain folder with the repositories `api`, `web` and `docs`. */
export function workspace() {
  const box = sandbox();
  const [api, web, docs] = ['api', 'web', 'docs'].map((name) => repositoryAt(box, `../code/${name}`));
  return Object.assign(box.at('../code'), { api, web, docs, [Symbol.dispose]: box[Symbol.dispose] });
}
