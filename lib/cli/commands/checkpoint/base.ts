import type { Located } from '../../../checkpoints/find.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { LibraCommand } from '../../command.ts';

/** A command that must not miss the turn that has just ended. */
export abstract class CheckpointCommand extends LibraCommand {
  protected override async sessions(): Promise<Sessions> {
    return (await import('../../../checkpoints/catalogue.ts')).openSettled(this.repository());
  }

  protected async find(sessions: Sessions, id: string): Promise<Located> {
    return (await import('../../../checkpoints/find.ts')).findCheckpoint(sessions, id);
  }
}
