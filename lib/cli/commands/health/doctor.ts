import { Command, Option } from 'clipanion';
import { EXIT } from '../../../model/errors.ts';
import { LibraCommand } from '../../command.ts';

export class DoctorCommand extends LibraCommand {
  static override paths = [['agent', 'doctor']];
  static override usage = Command.Usage({
    category: 'Set up',
    description: 'Find what stops recording, and mend it',
    details: `
      Runs each installed hook as its agent would, with a probe that records nothing, and checks the agents' settings,
      the remotes, the journal and every stored session. Exits 1 if a problem stands.
    `,
    examples: [
      ['Look, and change nothing', '$0 doctor'],
      ['Mend what libra can', '$0 doctor --repair'],
    ],
  });

  repair = Option.Boolean('--repair', false, { description: 'Mend what libra can, then check again' });

  async execute(): Promise<number> {
    const { diagnose } = await import('../../../features/health/doctor.ts');
    const { renderDiagnosis } = await import('./doctor-view.ts');
    this.context.output.progress('Checking hooks and stored sessions');
    const diagnosis = await diagnose(this.repository(), this.context.self, this.repair);
    await this.print(diagnosis, renderDiagnosis);
    return diagnosis.healthy ? EXIT.ok : EXIT.problem;
  }
}
