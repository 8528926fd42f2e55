/**
 * Runs a format's code on records, and gives undefined if they nest too deeply for the stack, which no later attempt
 * could mend. Any other error is a fault of libra's and is thrown on, so that no sound record is passed over.
 */
export function unlessTooDeep<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof RangeError && error.message.includes('call stack')) return undefined;
    throw error;
  }
}
