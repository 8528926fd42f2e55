const KiB = 1024;
const MiB = KiB * KiB;

/** A larger file is noted but not saved, and so a rewind leaves it alone. */
export const MAX_FILE_BYTES = 64 * MiB;

/** What one snapshot may copy. Later ones pick up the rest while the store has room. */
export const MAX_SNAPSHOT_BYTES = 512 * MiB;

/** Past either of these, the oldest checkpoints lose their snapshots. */
export const MAX_STORE_BYTES = 1024 * MiB;
export const KEEP_DAYS = 30;

/** What one snapshot may copy of new untracked files, while the newest checkpoint alone fills the store. */
export const NEW_BYTES_WHEN_FULL = 8 * MiB;

/** What the trace gets of one turn. */
export const MAX_PATCH_BYTES = 200 * KiB;
export const MAX_DIFFED_FILE_BYTES = MiB;
export const MAX_LISTED_FILES = 1000;
