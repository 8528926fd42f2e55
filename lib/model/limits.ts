const KiB = 1024;
const MiB = KiB * KiB;

/** A longer string is stored as a marker with its size and hash. */
export const MAX_CONTENT_BYTES = 256 * KiB;

/** A larger hook payload is refused. Real ones reach 6 MB. */
export const MAX_PAYLOAD_BYTES = 64 * MiB;

/** A hook payload that nests deeper is refused; in a transcript, the deeper part is left out. */
export const MAX_NESTING = 200;

/** A longer transcript line is skipped and reported. */
export const MAX_LINE_BYTES = 128 * MiB;

/** A larger count of tokens is no model call's, and would spoil every total that it is added to. */
export const MAX_CALL_TOKENS = 1e12;

/** An agent that finds libra in two settings files runs both hooks within this time, together or one after the other. */
export const REPEATED_HOOK_MS = 3000;

/** The longest session id, once escaped for a ref name. */
export const MAX_SESSION_ID_LENGTH = 160;
