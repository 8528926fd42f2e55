import { Command, type BaseContext, type CommandClass } from 'clipanion';
import { openRepository, type Repository } from '../git/repository.ts';
import type { Sessions } from '../sessions/sessions.ts';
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
  protected repository(): Repository {
    return openRepository(this.context.cwd, this.context.env);
  }

  protected async sessions(): Promise<Sessions> {
    return (await import('../sessions/sessions.ts')).Sessions.open(this.repository(), this.context.output.progress);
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
