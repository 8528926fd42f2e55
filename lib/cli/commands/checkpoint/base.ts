import type { Located } from '../../../features/checkpoints/find.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { LibraCommand } from '../../command.ts';

export abstract class CheckpointCommand extends LibraCommand {
  /** Also waits for the checkpoints of turns that have just ended. */
  protected async sessionsWithCheckpoints(): Promise<Sessions> {
    return (await import('../../../features/checkpoints/open.ts')).openCheckpoints(
      this.repository(),
      this.context.output.progress,
    );
  }

  protected async find(sessions: Sessions, id: string): Promise<Located> {
    return (await import('../../../features/checkpoints/find.ts')).findCheckpoint(sessions, id);
  }
}
