import { LibraError } from '../model/errors.ts';

/** A file that libra will not edit, because it cannot tell what the edit would do. */
export class UnparseableFile extends LibraError {
  readonly file: string;
  readonly reason: string;

  constructor(file: string, reason: string) {
    super('unparseable-file', `cannot parse ${file}: ${reason}`, {
      hint: 'Mend that file and run the command again. libra has changed nothing.',
    });
    this.file = file;
    this.reason = reason;
  }
}
