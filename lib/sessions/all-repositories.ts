import type { Repository } from '../git/repository.ts';
import { hasCode, isSystemError, LibraError } from '../model/errors.ts';
import type { FromRepository } from '../model/summary.ts';
import { knownRepositories } from '../settings/known-repositories.ts';
import { mapConcurrently } from '../support/collections.ts';
import type { Env } from '../support/environment.ts';
import type { OnProgress } from './indexer.ts';
import type { SessionScope } from './scope.ts';
import { Sessions } from './sessions.ts';

const AT_ONCE = 4;

/** The sessions of every known repository. One that cannot be read is one of the problems, and hides no other. */
export class AllRepositories implements SessionScope {
  readonly name = 'all repositories';
  readonly isSeveral = true;
  readonly #skipped = new Set<string>();
  #members: Sessions[] = [];

  static async open(env: Env, onProgress?: OnProgress, options = { seals: true }): Promise<AllRepositories> {
    const all = new AllRepositories();
    const { found, missing } = knownRepositories(env);
    for (const { path, file } of missing) {
      all.#skipped.add(`${path} has moved or is gone. Run libra in its new place, or delete ${file} to forget it`);
    }
    const open = (repository: Repository) =>
      all.#unlessFailing(repository, Sessions.open(repository, onProgress, options));
    all.#members = (await mapConcurrently(found, AT_ONCE, open)).flat();
    return all;
  }

  get isEmpty(): boolean {
    return this.#skipped.size === 0 && this.#members.every(({ isEmpty }) => isEmpty);
  }

  get problems(): string[] {
    const own = this.#members.flatMap(({ problems, store }) =>
      problems.map((problem) => `${store.repository.workTree}: ${problem}`),
    );
    return [...this.#skipped, ...own];
  }

  async inEach<Answer>(ask: (sessions: Sessions, from: FromRepository) => Promise<Answer>): Promise<Answer[]> {
    const used = this.#members.filter(({ isEmpty }) => !isEmpty);
    const answers = await mapConcurrently(used, AT_ONCE, (sessions) => {
      const { repository } = sessions.store;
      return this.#unlessFailing(repository, ask(sessions, { repository: repository.workTree }));
    });
    return answers.flat();
  }

  idLength(ids: readonly string[]): number {
    return Math.max(8, ...this.#members.map((sessions) => sessions.idLength(ids)));
  }

  [Symbol.dispose](): void {
    for (const sessions of this.#members) sessions[Symbol.dispose]();
  }

  async #unlessFailing<Result>({ workTree }: Repository, work: Promise<Result>): Promise<[Result] | []> {
    try {
      return [await work];
    } catch (error) {
      const isItsOwn = (error instanceof LibraError || isSystemError(error)) && !hasCode(error, 'git-missing', 'usage');
      if (!isItsOwn) throw error;
      this.#skipped.add(`${workTree} is left out: ${error.message}`);
      return [];
    }
  }
}
