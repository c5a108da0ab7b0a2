/** "MapW". It tells a project from the SQLite files of other programs. */
export const APPLICATION_ID = 0x4d617057
export const PROJECT_VERSION = 1

/** As reports write a time. */
const moment = (column: string): string => `strftime('%Y-%m-%dT%H:%M:%SZ', ${column} / 1000, 'unixepoch')`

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

  -- Ids rise with time. The summary is JSON. An audit that never finished has neither that nor an end.
  CREATE TABLE audits (
    id INTEGER PRIMARY KEY,
    started_at INTEGER NOT NULL,
    finished_at INTEGER,
    summary TEXT
  );

  -- Ids count from 1. There is no index on the text, which would double the file: see UrlTable.
  CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL
  );

  -- A row for each audit that changed a URL's state. The rules have spaces between. is_read: its page was ever read.
  CREATE TABLE url_states (
    url_id INTEGER NOT NULL REFERENCES urls,
    audit_id INTEGER NOT NULL REFERENCES audits,
    verdict TEXT NOT NULL,
    rules TEXT NOT NULL,
    is_read INTEGER NOT NULL,
    PRIMARY KEY (url_id, audit_id)
  ) WITHOUT ROWID;

  -- One row: the counts and files of the last finished audit, as JSON.
  CREATE TABLE baseline (
    id INTEGER PRIMARY KEY,
    report TEXT NOT NULL
  );

  -- The findings that have open faults, as JSON, under the audit that saw those last. One with no keys has only a count.
  -- Its rule has had an open fault ever since the audit that started at open_since.
  CREATE TABLE findings (
    id INTEGER PRIMARY KEY,
    audit_id INTEGER NOT NULL REFERENCES audits,
    open_since INTEGER NOT NULL,
    severity TEXT NOT NULL,
    has_keys INTEGER NOT NULL,
    seen_by TEXT NOT NULL,
    finding TEXT NOT NULL
  );

  -- The open faults. A key stands for the URL or file, as in a report's fingerprints.
  CREATE TABLE faults (
    id INTEGER PRIMARY KEY,
    finding_id INTEGER NOT NULL REFERENCES findings,
    is_in_page INTEGER NOT NULL,
    key INTEGER NOT NULL,
    other_key INTEGER,
    effect TEXT NOT NULL,
    file TEXT NOT NULL,
    line INTEGER,
    loc TEXT,
    detail TEXT
  );
  CREATE INDEX faults_by_key ON faults (key);

  -- Each page's latest reading, from which a resumed audit goes on and a 304 is judged. Only the release that wrote a
  -- row reads it, so the JSON in \`facts\`, the hashes in \`extras\` and the deflated \`links\` may change with any.
  CREATE TABLE pages (
    url_id INTEGER PRIMARY KEY,
    setting_id INTEGER NOT NULL,
    assets_id INTEGER NOT NULL,
    facts TEXT NOT NULL,
    extras BLOB,
    links BLOB
  );

  -- What many pages share: a list of assets, or a frame with the \`reader\` that saw it. The id is a hash of the JSON.
  CREATE TABLE page_parts (
    id INTEGER PRIMARY KEY,
    json TEXT NOT NULL
  );

  -- What the running audit has read: pages, and the URLs that redirects led to. Both are empty between audits.
  CREATE TABLE current_pages (
    url_id INTEGER PRIMARY KEY
  );
  CREATE TABLE current_stops (
    url TEXT PRIMARY KEY,
    reader TEXT NOT NULL,
    stop TEXT NOT NULL
  ) WITHOUT ROWID;

  -- The start of the last audit that asked for a page, and of the last that got an answer. \`content\` is a hash of what
  -- the page has shown at each check with this \`lastmod\`, and null once that has changed.
  CREATE TABLE page_checks (
    url_id INTEGER PRIMARY KEY,
    asked_at INTEGER NOT NULL,
    read_at INTEGER,
    lastmod INTEGER,
    content TEXT
  );

  -- The two views are for users' own queries. Their names and columns stay in every later version.
  CREATE VIEW url_history AS
  SELECT url, ${moment('started_at')} AS changed_at, verdict, rules
  FROM url_states JOIN urls ON urls.id = url_id JOIN audits ON audits.id = audit_id;

  CREATE VIEW url_status AS
  SELECT url, verdict, rules, ${moment('started_at')} AS changed_at, (
    SELECT ${moment('min(started_at)')} FROM url_states JOIN audits ON audits.id = audit_id
    WHERE url_id = urls.id AND verdict IN ('confirmed', 'unchecked', 'at-risk', 'dropped')
  ) AS first_listed_at, ${moment('read_at')} AS checked_at
  FROM urls
  JOIN url_states AS latest
    ON latest.url_id = urls.id AND audit_id = (SELECT max(audit_id) FROM url_states WHERE url_id = urls.id)
  JOIN audits ON audits.id = audit_id
  LEFT JOIN page_checks ON page_checks.url_id = urls.id;

  -- Googlebot's fetches in all the logs, as in an audit's own table. A URL is given by the first 48 bits of its
  -- SHA-256. A finished audit leaves only those in urls, and before the last 90 days only each one's first and last day.
  CREATE TABLE fetches (
    url_key INTEGER NOT NULL,
    day INTEGER NOT NULL,
    status INTEGER NOT NULL,
    is_doubtful INTEGER NOT NULL,
    count INTEGER NOT NULL,
    latest INTEGER NOT NULL,
    PRIMARY KEY (url_key, day, status, is_doubtful)
  ) WITHOUT ROWID;

  -- The crawlers' requests of the last 90 days, each as its time and a 32-bit hash, so that none is counted twice.
  -- By the crawler's ranges, standing is 0 for genuine, 1 for unverified and 2 for an impostor.
  CREATE TABLE log_lines (
    second INTEGER NOT NULL,
    key INTEGER NOT NULL,
    standing INTEGER NOT NULL,
    PRIMARY KEY (second, key)
  ) WITHOUT ROWID;

  -- One row: the days that have a line and each crawler's fetches on them, as JSON, under the last audit that was given logs.
  CREATE TABLE log_totals (
    id INTEGER PRIMARY KEY,
    audit_id INTEGER NOT NULL REFERENCES audits,
    totals TEXT NOT NULL
  );

  -- Search Console's exports, each once, and the last Search Analytics of each month. The figures of a source that is
  -- dated a later day stand. Its name, kind and period are JSON, and so are its rows.
  CREATE TABLE search_sources (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    given_at INTEGER NOT NULL,
    dated INTEGER NOT NULL,
    about TEXT NOT NULL
  );
  CREATE TABLE search_rows (
    source_id INTEGER NOT NULL REFERENCES search_sources,
    part INTEGER NOT NULL,
    rows TEXT NOT NULL,
    PRIMARY KEY (source_id, part)
  );

  -- Each answer of URL Inspection. is_indexed is null where Google gave no verdict.
  CREATE TABLE inspections (
    url_id INTEGER NOT NULL REFERENCES urls,
    audit_id INTEGER NOT NULL REFERENCES audits,
    at INTEGER NOT NULL,
    is_indexed INTEGER,
    reason TEXT,
    canonical TEXT,
    PRIMARY KEY (url_id, audit_id)
  ) WITHOUT ROWID;
`

/** Only an audit's copy has this table. Its one row decides whether the audit may go on: see `Unfinished`. */
export const UNFINISHED_SCHEMA = 'CREATE TABLE unfinished (hash, release, source, isRendered, activeAt, retryUntil)'
