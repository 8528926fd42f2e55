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

/** From now on, Ctrl-C and its like abort this signal and leave the process to end by itself. */
export function catchInterrupts(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  return controller.signal;
}
