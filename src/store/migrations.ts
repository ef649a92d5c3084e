/** Marks a SQLite file as a Rulelab workspace: "RLAB". */
export const APPLICATION_ID = 0x52_4c_41_42

/**
 * Entry N takes a workspace from `user_version` N to N + 1. Never edit one that has been released: add another.
 * Bulky JSON has tables of its own, so that a study's sums read only narrow rows.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE identity (id TEXT NOT NULL) STRICT;
  INSERT INTO identity VALUES (lower(hex(randomblob(16))));

  CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    content TEXT NOT NULL
  ) STRICT;

  CREATE TABLE datasets (
    hash TEXT PRIMARY KEY,
    benchmark TEXT NOT NULL
  ) STRICT;

  CREATE TABLE dataset_items (
    dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    item INTEGER NOT NULL REFERENCES items,
    label TEXT NOT NULL,
    notes TEXT NOT NULL,
    key TEXT,
    PRIMARY KEY (dataset, ordinal)
  ) STRICT;

  CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    family TEXT NOT NULL,
    generation INTEGER NOT NULL,
    benchmark TEXT NOT NULL,
    model TEXT NOT NULL,
    sampling TEXT NOT NULL,
    dataset TEXT NOT NULL REFERENCES datasets,
    settings TEXT NOT NULL,
    seed INTEGER NOT NULL,
    source TEXT,
    UNIQUE (family, generation)
  ) STRICT;
  CREATE INDEX runs_by_settings ON runs (settings, model);

  CREATE TABLE revisions (
    revision TEXT PRIMARY KEY,
    content TEXT NOT NULL
  ) STRICT;

  CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    item INTEGER NOT NULL REFERENCES items,
    content TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    undone_at INTEGER
  ) STRICT;
  CREATE INDEX decisions_by_item ON decisions (item);

  CREATE TABLE studies (
    id TEXT PRIMARY KEY,
    family TEXT NOT NULL,
    generation INTEGER NOT NULL,
    name TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    spec TEXT NOT NULL,
    scoring TEXT NOT NULL,
    revision TEXT NOT NULL,
    message TEXT,
    lease TEXT,
    created_at INTEGER NOT NULL,
    used_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE study_runs (
    study TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    run TEXT NOT NULL REFERENCES runs,
    model_name TEXT NOT NULL,
    dataset_name TEXT NOT NULL,
    dataset_origin TEXT NOT NULL,
    items INTEGER NOT NULL,
    repeats INTEGER NOT NULL,
    price TEXT,
    share TEXT,
    PRIMARY KEY (study, ordinal)
  ) STRICT;
  CREATE INDEX study_runs_by_run ON study_runs (run);

  CREATE TABLE trials (
    id INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    repeat INTEGER NOT NULL,
    item INTEGER NOT NULL REFERENCES items,
    failure TEXT,
    calls INTEGER NOT NULL,
    cut_off INTEGER NOT NULL,
    input_tokens INTEGER,
    output_tokens INTEGER,
    batched_input INTEGER NOT NULL DEFAULT 0,
    batched_output INTEGER NOT NULL DEFAULT 0,
    remarks TEXT,
    finished_at INTEGER NOT NULL,
    UNIQUE (run, ordinal, repeat)
  ) STRICT;
  CREATE INDEX trials_by_item ON trials (item);

  CREATE TABLE transcripts (
    trial INTEGER PRIMARY KEY REFERENCES trials ON DELETE CASCADE,
    drawn TEXT NOT NULL,
    answer TEXT NOT NULL,
    steps TEXT NOT NULL
  ) STRICT;

  CREATE TABLE verdicts (
    trial INTEGER NOT NULL REFERENCES trials ON DELETE CASCADE,
    scoring TEXT NOT NULL,
    revision TEXT NOT NULL,
    correct INTEGER NOT NULL,
    credit REAL NOT NULL,
    diagnosis TEXT,
    by_round TEXT,
    measures TEXT,
    PRIMARY KEY (trial, scoring, revision)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE verdict_details (
    trial INTEGER NOT NULL REFERENCES trials ON DELETE CASCADE,
    scoring TEXT NOT NULL,
    revision TEXT NOT NULL,
    detail TEXT NOT NULL,
    UNIQUE (trial, scoring, revision)
  ) STRICT;

  CREATE TABLE calls (
    key TEXT NOT NULL UNIQUE,
    run TEXT NOT NULL,
    generation INTEGER NOT NULL,
    request TEXT NOT NULL,
    reply TEXT NOT NULL,
    received_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX calls_by_run ON calls (run);
  CREATE INDEX calls_by_generation ON calls (generation);

  CREATE TABLE spending (
    study TEXT PRIMARY KEY REFERENCES studies ON DELETE CASCADE,
    paid INTEGER NOT NULL,
    reserved INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE merged_spending (
    study TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
    origin TEXT NOT NULL,
    paid INTEGER NOT NULL,
    reserved INTEGER NOT NULL,
    PRIMARY KEY (study, origin)
  ) STRICT;

  CREATE TABLE batches (
    id TEXT PRIMARY KEY,
    study TEXT NOT NULL,
    remote TEXT,
    size INTEGER NOT NULL,
    is_missing INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    ended_at INTEGER
  ) STRICT;

  CREATE TABLE parked_calls (
    key TEXT PRIMARY KEY,
    run TEXT NOT NULL,
    generation INTEGER NOT NULL,
    batch TEXT REFERENCES batches,
    reserved INTEGER NOT NULL DEFAULT 0,
    request TEXT NOT NULL,
    sent TEXT
  ) STRICT;
  CREATE INDEX parked_calls_by_batch ON parked_calls (batch, run);

  CREATE TABLE executions (
    key TEXT NOT NULL UNIQUE,
    run TEXT NOT NULL,
    outcomes TEXT NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE verdicts ADD COLUMN scorer TEXT NOT NULL DEFAULT '';
  ALTER TABLE verdicts ADD COLUMN warning TEXT;
  ALTER TABLE verdicts ADD COLUMN missing_module TEXT;
  ALTER TABLE verdicts ADD COLUMN was_correct INTEGER;
  CREATE INDEX corrected_verdicts ON verdicts (was_correct) WHERE was_correct IS NOT NULL;

  ALTER TABLE trials ADD COLUMN cached_input INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE trials ADD COLUMN cache_write INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE trials ADD COLUMN batched_cached_input INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE trials ADD COLUMN batched_cache_write INTEGER NOT NULL DEFAULT 0;

  ALTER TABLE runs RENAME COLUMN family TO fingerprint;
  ALTER TABLE studies RENAME COLUMN family TO fingerprint;

  ALTER TABLE study_runs ADD COLUMN prompts_name TEXT;
  -- The last part of the folder's path.
  UPDATE study_runs SET prompts_name = (
    SELECT substr(path, 1 + length(rtrim(path, replace(path, '/', ''))))
    FROM (SELECT replace(spec ->> 'prompts', char(92), '/') AS path FROM studies WHERE id = study));

  CREATE TABLE claims (
    key TEXT PRIMARY KEY,
    lease TEXT NOT NULL
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE ledger (
    study TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
    origin TEXT NOT NULL,
    model TEXT NOT NULL DEFAULT '',
    is_batched INTEGER NOT NULL DEFAULT 0,
    kind TEXT NOT NULL,
    entries INTEGER NOT NULL,
    input INTEGER NOT NULL DEFAULT 0,
    output INTEGER NOT NULL DEFAULT 0,
    cached_input INTEGER NOT NULL DEFAULT 0,
    cache_write INTEGER NOT NULL DEFAULT 0,
    carried INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (study, origin, model, is_batched, kind)
  ) STRICT, WITHOUT ROWID;

  -- Format 1 kept only billionths of a dollar. Where it is clear which study paid for a call, or there was no
  -- price to count it at, its tokens are entered. The rest of each sum is carried over as it stands.
  CREATE TEMP TABLE counted AS
  WITH holders AS (
    SELECT run, study, price, created_at, count(*) OVER (PARTITION BY run) AS sharers,
           lead(created_at) OVER (PARTITION BY run ORDER BY created_at) AS next_created_at
    FROM (SELECT run, study, price FROM study_runs GROUP BY run, study) JOIN studies ON id = study)
  SELECT study, model, price, coalesce(reply ->> 'batched', 0) AS is_batched, count(*) AS entries,
         round(sum(reply ->> '$.usage.input')) AS input, round(sum(reply ->> '$.usage.output')) AS output
  FROM holders JOIN runs ON runs.id = holders.run JOIN calls ON calls.run = holders.run
  WHERE (sharers = 1 OR price IS NULL) AND study NOT IN (SELECT study FROM merged_spending)
    AND received_at >= created_at AND received_at < coalesce(next_created_at, received_at + 1)
    AND reply ->> 'usage' IS NOT NULL
  GROUP BY study, model, is_batched;

  CREATE TEMP VIEW own_origins AS
  SELECT studies.id AS study, identity.id || ':' || studies.id || ':' || created_at AS origin FROM identity, studies;

  INSERT INTO ledger (study, origin, model, is_batched, kind, entries, input, output)
  SELECT study, origin, model, is_batched, 'paid', entries, input, output FROM counted JOIN own_origins USING (study);

  WITH parts AS (
    SELECT study, origin, paid, reserved, 0 AS in_tokens FROM merged_spending
    UNION ALL
    SELECT study, origin,
           paid - (SELECT total(paid) FROM merged_spending WHERE study = spending.study),
           reserved - (SELECT total(reserved) FROM merged_spending WHERE study = spending.study),
           (SELECT total(round(1000 * (input * (price ->> 'input') + output * (price ->> 'output'))
                               * iif(is_batched, coalesce(price ->> 'batch', 1), 1)))
            FROM counted WHERE study = spending.study)
    FROM spending JOIN own_origins USING (study))
  INSERT INTO ledger (study, origin, kind, entries, carried)
  SELECT study, origin, 'paid', sum(paid), max(0, sum(paid - in_tokens)) FROM parts GROUP BY study, origin
  UNION ALL
  -- What open batches hold is read from their calls.
  SELECT study, origin, 'reserved', 0,
         max(0, sum(reserved) - (SELECT total(parked_calls.reserved) FROM batches JOIN parked_calls ON batch = batches.id
                                 WHERE ended_at IS NULL AND batches.study = parts.study))
  FROM parts GROUP BY study, origin;

  DROP TABLE temp.counted;
  DROP VIEW temp.own_origins;
  DROP TABLE merged_spending;
  DROP TABLE spending;

  CREATE TABLE texts (
    hash TEXT NOT NULL,
    part INTEGER NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (hash, part)
  ) STRICT;

  -- Format 1's rows read as they are, and are packed a few at a time.
  CREATE TABLE rows_to_pack (
    name TEXT PRIMARY KEY,
    done INTEGER NOT NULL,
    last INTEGER NOT NULL
  ) STRICT;
  INSERT INTO rows_to_pack
  SELECT * FROM (
    SELECT 'calls', 0, max(rowid) AS last FROM calls UNION ALL
    SELECT 'transcripts', 0, max(rowid) FROM transcripts UNION ALL
    SELECT 'verdict_details', 0, max(rowid) FROM verdict_details)
  WHERE last IS NOT NULL;
  `,
  `
  ALTER TABLE trials ADD COLUMN reasoning_tokens INTEGER;
  ALTER TABLE studies ADD COLUMN judged TEXT REFERENCES studies ON DELETE CASCADE;

  CREATE TABLE raters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    study TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
    "by" TEXT NOT NULL,
    name TEXT NOT NULL,
    file TEXT NOT NULL,
    source TEXT,
    judge TEXT,
    columns TEXT NOT NULL,
    UNIQUE (study, "by", name, file)
  ) STRICT;

  CREATE TABLE ratings (
    trial INTEGER NOT NULL REFERENCES trials ON DELETE CASCADE,
    rater INTEGER NOT NULL REFERENCES raters ON DELETE CASCADE,
    marking TEXT NOT NULL,
    cells TEXT,
    PRIMARY KEY (trial, rater)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE games_in_play (benchmark TEXT PRIMARY KEY, game TEXT NOT NULL) STRICT;
  `,
]
