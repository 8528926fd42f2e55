import { isSystemError, LibraError, messageOf } from '../model/errors.ts';

/** Whatever was thrown, as it is shown to the user. */
export function asLibraError(thrown: unknown): LibraError {
  if (thrown instanceof LibraError) return thrown;
  if (isSystemError(thrown)) {
    return new LibraError('io', thrown.message, { hint: 'Check the path, its permissions and free disk space.' });
  }
  const where = thrown instanceof Error ? (thrown.stack?.split('\n')[1]?.trim() ?? '') : '';
  return new LibraError('internal', messageOf(thrown), {
    hint: `This is a fault in libra; please report it. ${where}`,
  });
}
