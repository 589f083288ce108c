
SELECT pg_catalog.set_config('search_path', '', false);
CREATE SCHEMA loam;
CREATE FUNCTION loam.check_lease(agent text, confirmed bigint, this bigint, millis bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
  latest bigint;
BEGIN
  SELECT commits INTO latest FROM "loam".lease WHERE holder = agent FOR UPDATE;
  IF NOT FOUND THEN
    RAISE 'another agent has taken over' USING ERRCODE = 'LM001';
  ELSIF latest >= this THEN
    RAISE 'this commit has been made' USING ERRCODE = 'LM002';
  ELSIF latest < confirmed THEN
    RAISE 'the database has lost commits' USING ERRCODE = 'LM003';
  END IF;
  UPDATE "loam".lease SET commits = this, expires = clock_timestamp() + millis * interval '1 ms';
  IF current_setting('synchronous_commit') = 'off' THEN
    PERFORM set_config('synchronous_commit', 'on', true);
  END IF;
END $$;
CREATE TABLE loam.approvals (
    token text NOT NULL,
    address text,
    import_id text,
    expires text,
    who text DEFAULT SESSION_USER,
    at text DEFAULT to_char((clock_timestamp() AT TIME ZONE 'UTC'::text), 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'::text)
);
CREATE TABLE loam.approved_steps (
    address text NOT NULL,
    token text,
    steps text
);
CREATE TABLE loam.audit (
    address text,
    event text,
    cause text,
    git_commit text,
    approved_by text,
    diff text,
    who text DEFAULT SESSION_USER,
    at text DEFAULT to_char((clock_timestamp() AT TIME ZONE 'UTC'::text), 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'::text),
    id bigint NOT NULL
);
ALTER TABLE loam.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME loam.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE loam.facts (
    name text NOT NULL,
    value text
);
CREATE TABLE loam.inbox (
    id text NOT NULL,
    verb text,
    address text,
    argument text,
    taken text,
    answer text,
    who text DEFAULT SESSION_USER,
    at text DEFAULT to_char((clock_timestamp() AT TIME ZONE 'UTC'::text), 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'::text)
);
CREATE TABLE loam.late_outcomes (
    id text NOT NULL,
    term text,
    address text,
    base text,
    record text,
    event text,
    unmatched text
);
CREATE TABLE loam.lease (
    term bigint NOT NULL,
    holder text NOT NULL,
    description text NOT NULL,
    expires timestamp with time zone NOT NULL,
    commits bigint NOT NULL,
    taken_over timestamp with time zone
);
CREATE TABLE loam.loam_state (
    format integer NOT NULL
);
CREATE TABLE loam.outputs (
    name text NOT NULL,
    value text,
    sensitive text,
    shown text
);
CREATE TABLE loam.pauses (
    address text NOT NULL,
    who text DEFAULT SESSION_USER,
    at text DEFAULT to_char((clock_timestamp() AT TIME ZONE 'UTC'::text), 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'::text)
);
CREATE TABLE loam.records (
    address text NOT NULL,
    record text,
    checksum text,
    summary text
);
CREATE TABLE loam.statuses (
    address text NOT NULL,
    phase text,
    message text,
    reason text,
    token text
);
INSERT INTO loam.approvals VALUES ('8151381faf4242c176e0', '', '', '2027-01-02T19:44:34.659Z', 'admin', '2027-01-02T19:44:34.660Z');
INSERT INTO loam.approved_steps VALUES ('vault_box.kept', '66eeeaa3e3b084006aef', '');
INSERT INTO loam.audit OVERRIDING SYSTEM VALUE VALUES ('', 'approved 66eeeaa3e3b084006aef', NULL, NULL, NULL, NULL, 'admin', '2027-01-02T19:44:34.260Z', 1);
INSERT INTO loam.audit OVERRIDING SYSTEM VALUE VALUES ('', 'approval is now manual', NULL, NULL, NULL, NULL, 'admin', '2027-01-02T19:44:34.343Z', 2);
INSERT INTO loam.audit OVERRIDING SYSTEM VALUE VALUES ('vault_box.kept', 'creating', 'edit', '', 'admin', '+ name = "kept"
+ size = (known after apply)', 'admin', '2027-01-02T19:44:34.374Z', 3);
INSERT INTO loam.audit OVERRIDING SYSTEM VALUE VALUES ('vault_box.kept', 'created', 'edit', '', 'admin', '', 'admin', '2027-01-02T19:44:34.387Z', 4);
INSERT INTO loam.audit OVERRIDING SYSTEM VALUE VALUES ('vault_box.kept', 'paused', NULL, NULL, NULL, NULL, 'admin', '2027-01-02T19:44:34.524Z', 5);
INSERT INTO loam.audit OVERRIDING SYSTEM VALUE VALUES ('', 'approved 8151381faf4242c176e0', NULL, NULL, NULL, NULL, 'admin', '2027-01-02T19:44:34.661Z', 6);
INSERT INTO loam.facts VALUES ('key', '51534b94-043d-4964-8be9-60ff16ac77dd');
INSERT INTO loam.facts VALUES ('manual', '');
INSERT INTO loam.lease VALUES (2, '', 'process 1 on example', '2027-01-02 19:44:49.472154+00', 8, NULL);
INSERT INTO loam.loam_state VALUES (1);
INSERT INTO loam.pauses VALUES ('vault_box.kept', 'admin', '2027-01-02T19:44:34.524Z');
INSERT INTO loam.records VALUES ('vault_box.kept', '{"config_digest":"65dd438b556108fc93ecc281e0f41052","create_before_destroy":false,"current":{"applied":{"name":"35ad90e5129e49e4"},"identity":"{\"id\":\"id-kept\"}","identity_version":0,"marks":[],"private":"eyJhdXRob3JzIjp7ImV0YWciOiJlJUNDJTgxK2tlcHQiLCJsb2FtLmVjaG9lZCI6IjgxNWI2ZDdjMmFiMyJ9LCJsb2FtX2Zvcm1hdCI6MSwicmVzZXR0YWJsZSI6W119","schema_version":0,"state":"{\"code\":null,\"data\":null,\"id\":\"id-kept\",\"name\":\"kept\",\"password\":null,\"password_version\":null,\"sensitive_data\":null,\"size\":1}"},"depends_on":[],"deposed":[],"digest_key":"f62b9cc218f54e96b5d56a3a31b43451","file":"agent.yaml","format":3,"on_remove":"destroy","protect":false,"provider":"vault","provider_version":"","replace_on_drift":false,"sensitive":[],"settings_digest":"","target":{"region":"\"main\""},"type":"vault_box"}', '1336047824', '{"prevent_destroy":false,"tainted":false}');
INSERT INTO loam.statuses VALUES ('vault_box.kept', 'OK', '', '', '');
SELECT pg_catalog.setval('loam.audit_id_seq', 6, true);
ALTER TABLE ONLY loam.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (token);
ALTER TABLE ONLY loam.approved_steps
    ADD CONSTRAINT approved_steps_pkey PRIMARY KEY (address);
ALTER TABLE ONLY loam.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY loam.facts
    ADD CONSTRAINT facts_pkey PRIMARY KEY (name);
ALTER TABLE ONLY loam.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY loam.late_outcomes
    ADD CONSTRAINT late_outcomes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY loam.outputs
    ADD CONSTRAINT outputs_pkey PRIMARY KEY (name);
ALTER TABLE ONLY loam.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (address);
ALTER TABLE ONLY loam.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (address);
ALTER TABLE ONLY loam.statuses
    ADD CONSTRAINT statuses_pkey PRIMARY KEY (address);
