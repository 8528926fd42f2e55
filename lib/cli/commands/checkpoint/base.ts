import type { Located } from '../../../features/checkpoints/find.ts';
import type { Checkpoints } from '../../../features/checkpoints/open.ts';
import { LibraCommand } from '../../command.ts';

export abstract class CheckpointCommand extends LibraCommand {
  protected async checkpoints(): Promise<Checkpoints> {
    return (await import('../../../features/checkpoints/open.ts')).openCheckpoints(
      this.repository(),
      this.context.output.progress,
    );
  }

  protected async find(checkpoints: Checkpoints, id: string): Promise<Located> {
    return (await import('../../../features/checkpoints/find.ts')).findCheckpoint(checkpoints, id);
  }
}
