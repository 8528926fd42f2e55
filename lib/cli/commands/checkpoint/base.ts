import type { Located } from '../../../checkpoints/find.ts';
import type { Checkpoints } from '../../../checkpoints/open.ts';
import { LibraCommand } from '../../command.ts';

export abstract class CheckpointCommand extends LibraCommand {
  protected async checkpoints(): Promise<Checkpoints> {
    return (await import('../../../checkpoints/open.ts')).openCheckpoints(
      this.repository(),
      this.context.output.progress,
    );
  }

  protected async find(checkpoints: Checkpoints, id: string): Promise<Located> {
    return (await import('../../../checkpoints/find.ts')).findCheckpoint(checkpoints, id);
  }
}
