/** "MapW". It tells a project from the SQLite files of other programs. */
export const APPLICATION_ID = 0x4d617057
export const PROJECT_VERSION = 1

/**
 * What lasts of a site's audits. Times are milliseconds since 1970, and days are whole days since then. No table holds
 * a request header, a cookie, a password or a visitor's data.
 */
export const PROJECT_SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${PROJECT_VERSION};

  -- One row: the public URL of the site.
  CREATE TABLE site (
    url TEXT NOT NULL
  );

  -- Ids rise with time. Only the audit that is running has no end, and no summary, which is JSON.
  CREATE TABLE audits (
    id INTEGER PRIMARY KEY,
    started_at INTEGER NOT NULL,
    finished_at INTEGER,
    summary TEXT
  );

  -- Ids count from 1, with no gaps. There is no index on the text, which would double the file: see UrlTable.
  CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL
  );
`
