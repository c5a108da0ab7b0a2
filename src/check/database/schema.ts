const SCHEMA_VERSION = 1

/**
 * What an audit learns of a site, keyed by URL. Times are milliseconds since 1970, and days are whole days since then.
 * No table holds a request header, a visitor's data or a crawler's address.
 */
export const SCHEMA = `
  PRAGMA user_version = ${SCHEMA_VERSION};

  -- Each URL that a link or Search Console adds. Two kinds have an id and no row: one that only logs name, which may
  -- be private, and a listed one that the crawl did not meet, whose text is with its entry.
  -- There is no index on the text, which would cost more than the rest of an audit: see UrlTable.
  CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL
  );

  -- The URLs that the crawl has yet to fetch.
  CREATE TABLE queue (
    round INTEGER NOT NULL,
    url_id INTEGER NOT NULL REFERENCES urls,
    found_on INTEGER REFERENCES urls,
    PRIMARY KEY (round, url_id)
  ) WITHOUT ROWID;

  -- What the crawl read. A page's links are one JSON array of ids, since a large site has tens of millions of them.
  CREATE TABLE pages (
    url_id INTEGER PRIMARY KEY REFERENCES urls,
    is_answered INTEGER NOT NULL,
    facts TEXT NOT NULL
  );
  CREATE TABLE links (
    url_id INTEGER PRIMARY KEY REFERENCES urls,
    is_redirect INTEGER NOT NULL,
    targets TEXT NOT NULL
  );

  -- The linked URLs that the crawl may not fetch, such as files and those that robots.txt disallows.
  CREATE TABLE unfetched (
    url_id INTEGER PRIMARY KEY REFERENCES urls
  );

  -- Googlebot's fetches in the logs. A doubtful one is a redirect that may be that of the site's http or www address.
  CREATE TABLE fetches (
    url_id INTEGER NOT NULL,
    day INTEGER NOT NULL,
    status INTEGER NOT NULL,
    is_doubtful INTEGER NOT NULL,
    count INTEGER NOT NULL,
    latest INTEGER NOT NULL,
    PRIMARY KEY (url_id, day, status, is_doubtful)
  ) WITHOUT ROWID;

  -- Search Console's figures, from each export or call. The period starts at since, which is 0 when it is not known.
  -- A project's sources rank by dated.
  CREATE TABLE performance (
    url_id INTEGER NOT NULL REFERENCES urls,
    source INTEGER NOT NULL,
    since INTEGER NOT NULL,
    dated INTEGER NOT NULL,
    clicks INTEGER NOT NULL,
    impressions INTEGER NOT NULL,
    PRIMARY KEY (url_id, source)
  ) WITHOUT ROWID;

  -- Google's latest word on whether a URL is indexed.
  CREATE TABLE index_states (
    url_id INTEGER PRIMARY KEY REFERENCES urls,
    as_of INTEGER NOT NULL,
    is_indexed INTEGER NOT NULL,
    reason TEXT,
    canonical TEXT
  );
`
