import { basename } from 'node:path';
import { renderFramed } from '../../../features/browse/page/frame.ts';
import { errorPage, repositoriesPage } from '../../../features/browse/page/others.ts';
import { parseQuery, type Query } from '../../../features/browse/query.ts';
import type { Answer, PageRequest } from '../../../features/browse/server.ts';
import type { Repository } from '../../../git/repository.ts';
import { LibraError } from '../../../model/errors.ts';
import { Links, type View } from '../../../pages/links.ts';
import { AllRepositories } from '../../../sessions/all-repositories.ts';
import { listSessions } from '../../../sessions/list.ts';
import type { SessionScope } from '../../../sessions/scope.ts';
import { Sessions } from '../../../sessions/sessions.ts';
import { knownRepositories } from '../../../settings/known-repositories.ts';
import type { Env } from '../../../support/environment.ts';
import { asLibraError } from '../../as-libra-error.ts';
import { isView, VIEWS, type Shown } from './views.ts';

/** The version of a page that does not change. It still asks, to learn whether the server has ended. */
const FIXED = 'fixed';

const STATUS: Readonly<Record<string, 400 | 404 | 410 | 422>> = {
  usage: 400,
  'ambiguous-id': 400,
  guarded: 404,
  'not-found': 404,
  forgotten: 410,
  binary: 422,
  'too-large': 422,
};

/** Answers the requests for one repository, or to all. Each opens the sessions anew, so nothing is held between two. */
export class Site {
  readonly #only: Repository | undefined;
  readonly #env: Env;
  #prepared: Promise<unknown> = Promise.resolve();

  constructor(only: Repository | undefined, env: Env) {
    this.#only = only;
    this.#env = env;
  }

  /** Brings the index up to date. Requests wait for this, or each would build an index of its own. */
  prepare(open: () => Promise<SessionScope>): Promise<unknown> {
    const index = async (): Promise<void> => {
      using scope = await open();
      await listSessions(scope, {}, 1);
    };
    return (this.#prepared = index());
  }

  async answer(request: PageRequest): ReturnType<Answer> {
    let query: Query = {};
    const framed = ({ page, version = FIXED, source }: Shown, problems: readonly string[] = []): string => {
      const project = basename(this.#only?.workTree ?? query.repo ?? 'all repositories');
      const links = new Links(query.repo);
      return renderFramed(page, { project, isOneOfSeveral: !this.#only, links, version, source, problems });
    };
    try {
      await this.#prepared;
      query = parseQuery(this.#only ? { ...request.fields, repo: '' } : request.fields);
      if (request.version === FIXED) return undefined;
      using scope = await this.#open(query, request);
      const shown = await this.#show(scope, request, query);
      return shown && { status: 200, html: framed(shown, [...new Set(scope.problems)]) };
    } catch (thrown) {
      const error = asLibraError(thrown);
      const page = errorPage(error, request.view, query, new Links(query.repo));
      return { status: STATUS[error.code] ?? 500, html: framed({ page }) };
    }
  }

  /** A page asks every second whether it has changed, which must not seal a running session each time. */
  async #open({ repo }: Query, { version }: PageRequest): Promise<SessionScope> {
    const options = { seals: version === undefined };
    if (!this.#only && repo === undefined) return AllRepositories.open(this.#env, undefined, options);
    const repository = this.#only ?? this.#repositories().find(({ workTree }) => workTree === repo);
    if (repository) return Sessions.open(repository, undefined, options);
    throw new LibraError('not-found', `libra has not been used in ${repo}`, { hint: 'Choose another at the top.' });
  }

  async #show(scope: SessionScope, { view, version }: PageRequest, query: Query): Promise<Shown | undefined> {
    const choice = (next: View): Shown => {
      const paths = this.#repositories().map(({ workTree }) => workTree);
      return { page: repositoriesPage(paths, next, query) };
    };
    if (view === 'repositories' && !this.#only) return choice('');
    if (!isView(view)) throw new LibraError('not-found', 'there is no such page');
    const asked = { query, links: new Links(query.repo), version };
    const chosen = VIEWS[view];
    if ('ofAny' in chosen) return chosen.ofAny(scope, asked);
    return scope instanceof Sessions ? chosen.ofOne(scope, asked) : choice(view);
  }

  #repositories(): readonly Repository[] {
    return knownRepositories(this.#env).found;
  }
}
