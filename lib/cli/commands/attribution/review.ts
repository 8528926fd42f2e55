import { Command, Option } from 'clipanion';
import { formatOfFile } from '../../../features/export/formats.ts';
import { LibraCommand } from '../../command.ts';
import { choiceOption, valueOption } from '../../flags.ts';
import { deliver, renderDelivery } from '../reports/deliver.ts';

export class ReviewCommand extends LibraCommand {
  static override paths = [['agent', 'review']];
  static override usage = Command.Usage({
    category: 'Attribute',
    description: 'Explain a branch: its problem, decisions and checks',
    examples: [
      ["This branch, as a pull request's description", '$0 review'],
      ['The diff, with each hunk beside its reason', '$0 review main..feature -o review.html'],
      ['A branch that was merged or squashed', '$0 review 3f9c21d0'],
    ],
  });

  range = Option.String({ name: 'RANGE', required: false });
  format = choiceOption('--format FORMAT', "What to write (default: by the file's name, else md)", ['md', 'html']);
  file = valueOption('-o,--output FILE', 'The file to write (default: standard output)');

  async execute(): Promise<void> {
    const format = this.format ?? (formatOfFile(this.file) === 'html' ? 'html' : 'md');
    const { writeReview } = await import('../../../features/attribution/review/write.ts');
    using sessions = await this.sessions();
    const { review, content } = await writeReview(sessions, this.range, format);
    const { problems } = sessions;
    await this.print({ ...review, format, ...deliver(content, this.file, this.context.cwd), problems }, renderDelivery);
    for (const problem of problems) this.context.output.warn(problem);
  }
}
