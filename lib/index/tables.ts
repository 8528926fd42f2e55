/** Raise this whenever the tables, or what is worked out for them, change. An index of another layout is built again. */
export const LAYOUT = 10;

/** A turn's row in the full-text tables is its session's id times this, plus its number. */
export const TURNS_PER_SESSION = 2 ** 24;

const SESSION = 'session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE';
const WORDS = `content = '', tokenize = 'porter unicode61 remove_diacritics 2'`;
const TOKENS = 'input NUMERIC, output NUMERIC, cache_read NUMERIC, cache_write NUMERIC';

export const TABLES = `
  PRAGMA page_size = 16384;

  -- A digest of the listing of refs that "sessions" has a row for each line of.
  CREATE TABLE listing (digest TEXT);

  CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    stem TEXT UNIQUE,
    version TEXT,
    is_read INTEGER,
    agent TEXT,
    last_event_at TEXT,
    born_at TEXT,
    skipped INTEGER,
    summary TEXT,
    -- Not generated from the summary, since SQLite would then read each row to count them, and not just the index.
    is_listed INTEGER DEFAULT true
  );
  CREATE INDEX sessions_by_time ON sessions (last_event_at, version, is_listed);
  CREATE INDEX unread_sessions ON sessions (is_read);

  CREATE TABLE turns (
    ${SESSION}, number INTEGER, key INTEGER, at TEXT, ended_at TEXT, is_editing INTEGER,
    PRIMARY KEY (session, number)
  ) WITHOUT ROWID;

  CREATE TABLE reasons (${SESSION}, number INTEGER, reason TEXT, UNIQUE (session, number));

  CREATE TABLE passages (${SESSION}, number INTEGER, part TEXT, passages TEXT, UNIQUE (session, number, part));
  CREATE VIRTUAL TABLE said USING fts5 (prompt, reply, ${WORDS});
  CREATE VIRTUAL TABLE done USING fts5 (command, output, notice, ${WORDS});

  CREATE TABLE files (${SESSION}, path TEXT, PRIMARY KEY (session, path)) WITHOUT ROWID;
  CREATE INDEX files_by_path ON files (path);

  CREATE TABLE checkpoints (${SESSION}, id TEXT, at TEXT, checkpoint TEXT, UNIQUE (session, id));
  CREATE INDEX checkpoints_by_time ON checkpoints (at);

  CREATE TABLE items (
    ${SESSION}, position INTEGER, key INTEGER, kind TEXT, time INTEGER, model TEXT, branch TEXT,
    tool TEXT, edited TEXT, calls INTEGER, cost REAL, ${TOKENS},
    PRIMARY KEY (session, position)
  ) WITHOUT ROWID;
  CREATE INDEX items_by_key ON items (key);

  -- The items that a fork copied, and that count for another session.
  CREATE TABLE copies (${SESSION}, key INTEGER, PRIMARY KEY (session, key)) WITHOUT ROWID;

  -- The sums of each session's items, without its copies.
  CREATE TABLE subtotals (${SESSION} PRIMARY KEY, is_shared INTEGER, subtotals TEXT);

  CREATE TABLE writes (${SESSION}, key INTEGER, name TEXT, act TEXT);
  CREATE INDEX writes_by_session ON writes (session);
  CREATE INDEX writes_by_name ON writes (name);

  CREATE TABLE written_lines (${SESSION} PRIMARY KEY, since INTEGER, hashes BLOB);

  CREATE TABLE commit_calls (${SESSION}, key INTEGER, at INTEGER, ended_at INTEGER, act TEXT);
  CREATE INDEX commit_calls_by_session ON commit_calls (session);
  CREATE INDEX commit_calls_by_end ON commit_calls (ended_at, at);

  -- What each of the agents' own files holds.
  CREATE TABLE transcripts (path TEXT PRIMARY KEY, is_settled INTEGER, listing TEXT) WITHOUT ROWID;
`;
