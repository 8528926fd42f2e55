import { Command, type BaseContext, type CommandClass } from 'clipanion';
import { findRepository, openRepository, type Repository } from '../git/repository.ts';
import type { SessionScope } from '../sessions/scope.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { rememberRepository } from '../settings/known-repositories.ts';
import type { Invocation } from '../support/environment.ts';
import type { Output, Renderer } from './output.ts';

export interface LibraContext extends Omit<BaseContext, 'env'>, Invocation {
  readonly output: Output;
  readonly commands: Commands;
}

export type Commands = readonly CommandClass<LibraContext>[];

/**
 * A command reads its flags, calls one use case and prints. Every command's file is loaded at each start,
 * so it brings in its use case and renderer with `import()`.
 */
export abstract class LibraCommand extends Command<LibraContext> {
  #repository?: Repository;

  /** Every repository that a command has worked in is one of those that `--all-repos` reads. */
  override async validateAndExecute(): Promise<number> {
    const exitCode = await super.validateAndExecute();
    if (this.#repository) rememberRepository(this.#repository, this.context.env);
    return exitCode;
  }

  protected repository(otherwise?: string): Repository {
    return (this.#repository ??= openRepository(this.context.cwd, this.context.env, otherwise));
  }

  protected async sessions(otherwise?: string): Promise<Sessions> {
    const { Sessions } = await import('../sessions/sessions.ts');
    return Sessions.open(this.repository(otherwise), this.context.output.progress);
  }

  protected async scope(allRepositories: boolean): Promise<SessionScope> {
    if (!allRepositories) return this.sessions('To read every repository, add --all-repos.');
    const { cwd, env, output } = this.context;
    const here = findRepository(cwd, env);
    if (here) rememberRepository(here, env);
    return (await import('../sessions/all-repositories.ts')).AllRepositories.open(env, output.progress);
  }

  /** For a use case that looks ids up by itself: the ids as typed, with the latest session's in place of `last`. */
  protected async withoutLast(ids: readonly string[]): Promise<string[]> {
    if (!ids.includes('last')) return [...ids];
    using sessions = await this.sessions();
    const { agent, id } = await sessions.resolve('last');
    return ids.map((typed) => (typed === 'last' ? `${agent}/${id}` : typed));
  }

  protected print<Data>(data: Data, render: Renderer<Data>): Promise<void> {
    const [name = this.path] = (this.constructor as typeof Command).paths ?? [];
    return this.context.output.result(name.join(' '), data, render);
  }
}
