id: depot-session-schedule
version: 1.0.0
category: reasoning
cluster: stateful-execution
difficulty: expert
title: Expected output for a four-session PostgreSQL test
summary: A warehouse service has a scripted concurrency test, and its expected-output file has to be written.
prompt: |
  Write the expected results of [schedule] when the harness runs it on PostgreSQL 15. Deliverables 1 to 9 are about
  the database `depot`.

  1. List every step that has to wait, each with the step that ends its wait.
  2. Which bins does step 09 change, and to what quantities? Give the same for step 15.
  3. Give the rows that step 26 returns, in order.
  4. Give the ids that step 28 returns.
  5. List every step that ends in an error, with its SQLSTATE or condition name.
  6. Give the rows of `counts` after the last step.
  7. Give the quantity of every bin after the last step.
  8. Give the highest id in `moves` after the last step, and every lower positive id that is absent from the table.
  9. Give the rows of [report].
  10. The same test is run on `depot_staging`. List the steps that end in an error there, the final rows of `counts`,
      and each bin whose final quantity differs from the run on `depot`, with its quantity.
artifacts:
  - id: schema
    type: code
    label: schema.sql
    content: |
      CREATE TABLE bins (
          id    integer PRIMARY KEY,
          sku   text    NOT NULL,
          qty   integer NOT NULL CHECK (qty >= 0),
          state text    NOT NULL
      );

      CREATE TABLE moves (
          id    serial  PRIMARY KEY,
          bin   integer NOT NULL,
          delta integer NOT NULL
      );

      CREATE TABLE counts (
          label text   PRIMARY KEY,
          units bigint NOT NULL
      );

      CREATE FUNCTION log_move() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
          INSERT INTO moves (bin, delta) VALUES (NEW.id, NEW.qty - OLD.qty);
          RETURN NULL;
      END $$;

      CREATE TRIGGER bins_moved AFTER UPDATE ON bins
          FOR EACH ROW WHEN (NEW.qty <> OLD.qty) EXECUTE FUNCTION log_move();

      GRANT ALL ON bins, moves, counts, moves_id_seq TO floor_staff;
  - id: fixture
    type: code
    label: fixture.sql
    content: |
      INSERT INTO bins (id, sku, qty, state) VALUES
          (1,  'bolt',   40, 'open'),
          (2,  'bolt',   25, 'open'),
          (3,  'bolt',   10, 'open'),
          (4,  'bolt',   15, 'open'),
          (5,  'nut',    30, 'open'),
          (6,  'nut',    12, 'open'),
          (7,  'nut',    18, 'open'),
          (8,  'nut',    21, 'open'),
          (9,  'washer', 50, 'open'),
          (10, 'washer',  6, 'open'),
          (11, 'washer', 33, 'hold'),
          (12, 'nut',    24, 'open');

      CREATE TABLE opening AS SELECT id, qty FROM bins;
  - id: cluster
    type: config
    label: cluster.sql, run once by the superuser on a server with default settings
    content: |
      CREATE DATABASE depot;
      CREATE DATABASE depot_staging;

      CREATE ROLE floor_staff NOLOGIN;
      CREATE ROLE picker  LOGIN INHERIT IN ROLE floor_staff;
      CREATE ROLE planner LOGIN INHERIT IN ROLE floor_staff;
      CREATE ROLE auditor LOGIN INHERIT IN ROLE floor_staff;

      ALTER ROLE planner IN DATABASE depot SET default_transaction_isolation = 'read committed';
      ALTER ROLE picker SET default_transaction_isolation = 'read committed';
      ALTER ROLE floor_staff SET default_transaction_isolation = 'read committed';
      ALTER ROLE planner SET default_transaction_isolation = 'repeatable read';
      ALTER DATABASE depot SET default_transaction_isolation = 'repeatable read';
  - id: queries
    type: code
    label: queries.sql
    content: |
      -- name: take
      UPDATE bins SET qty = qty - $2 WHERE id = $1;

      -- name: put
      UPDATE bins SET qty = qty + $2 WHERE id = $1;

      -- name: set_state
      UPDATE bins SET state = $2 WHERE id = $1;

      -- name: take_fullest
      UPDATE bins SET qty = qty - $2
      WHERE id = (SELECT id FROM bins WHERE sku = $1 AND state = 'open' ORDER BY qty DESC, id LIMIT 1);

      -- name: top_up
      UPDATE bins SET qty = qty + (SELECT max(qty) FROM bins WHERE sku = $1) / 4
      WHERE sku = $1 AND qty < $2;

      -- name: sample
      UPDATE bins SET qty = qty - $2
      WHERE sku = $1 AND qty >= 10;

      -- name: park
      UPDATE bins SET state = 'hold'
      WHERE id = $1 AND (SELECT count(*) FROM bins WHERE sku = $2 AND state = 'open') > 1;

      -- name: pour
      UPDATE bins SET qty = qty + (SELECT qty FROM bins WHERE id = $1)
      WHERE id = $2;

      -- name: clear
      UPDATE bins SET qty = 0 WHERE id = $1;

      -- name: lock_bin
      SELECT id, qty FROM bins WHERE id = $1 FOR UPDATE;

      -- name: lock_lowest
      SELECT id, qty FROM bins
      WHERE sku = $1 AND state = 'open'
      ORDER BY qty, id LIMIT $2 FOR UPDATE;

      -- name: refill_list
      SELECT id FROM bins
      WHERE qty < $1
      ORDER BY id FOR UPDATE SKIP LOCKED;

      -- name: retire
      DELETE FROM bins WHERE id = $1;

      -- name: install
      INSERT INTO bins VALUES ($1, $2, $3, 'open');

      -- name: record_sku
      INSERT INTO counts SELECT $1, sum(qty) FROM bins WHERE sku = $2;

      -- name: record_open
      INSERT INTO counts SELECT $1, sum(qty) FROM bins WHERE sku = $2 AND state = 'open';

      -- name: record_all
      INSERT INTO counts SELECT $1, sum(qty) FROM bins;
  - id: harness
    type: spec
    label: How the harness runs a schedule
    content: |
      Setup. The harness loads schema.sql and fixture.sql into the empty database under test, and then opens four
      connections directly to the server. It sets no session parameters. Nothing else is connected.

        session  logs in as
        P        picker
        Q        picker
        R        planner
        S        auditor

      Steps. Each line of a schedule is one statement, sent on its session's connection. A call such as take(9, 5)
      stands for the query of that name, with the arguments written in as literals. Transaction commands are sent as
      they are. The connections are in autocommit mode: a statement outside BEGIN is a transaction of its own.

      Pacing. After sending a step, the harness pauses until every session is either idle or waiting for a lock, and
      only then sends the next. A step "has to wait" if it is still waiting for a lock at that point. Its wait is ended
      by the later step after which it finishes, with a result or with an error. No timeout is configured.

      Errors. An error is recorded against the step whose statement raised it, and the schedule goes on. The harness
      never retries, and never sends a ROLLBACK or a SAVEPOINT of its own. A step that returns a command tag is not an
      error, whatever the tag is.

      Isolation of runs. Each database gets a run of its own, with newly created tables and new connections, and the
      two runs do not overlap. The server stays up throughout, and no statement is cancelled from outside.

      Final state. After the last step the harness opens a new connection as the superuser, reads bins, moves and
      counts, and runs stock_report.sql.
  - id: schedule
    type: table
    label: shift_change.schedule
    content: |
      01  S  BEGIN
      02  P  take(9, 5)
      03  S  record_sku('start', 'washer')
      04  P  BEGIN
      05  P  take(1, 17)
      06  P  put(3, 11)
      07  P  take(4, 3)
      08  R  BEGIN
      09  R  top_up('bolt', 20)
      10  P  take(2, 8)
      11  P  COMMIT
      12  R  take(1, 15)
      13  P  set_state(11, 'hold')
      14  Q  BEGIN
      15  Q  take_fullest('bolt', 6)
      16  R  COMMIT
      17  Q  SAVEPOINT line
      18  Q  take(5, 11)
      19  R  take(5, 25)
      20  Q  ROLLBACK TO SAVEPOINT line
      21  Q  put(6, 15)
      22  Q  set_state(7, 'hold')
      23  Q  take(8, 12)
      24  P  BEGIN
      25  S  put(10, 4)
      26  P  lock_lowest('nut', 3)
      27  Q  take(12, 4)
      28  R  refill_list(22)
      29  Q  COMMIT
      30  P  lock_bin(9)
      31  S  take(9, 20)
      32  P  COMMIT
      33  S  SAVEPOINT recount
      34  S  put(10, 7)
      35  S  take(11, 3)
      36  S  record_sku('recount', 'washer')
      37  S  ROLLBACK TO SAVEPOINT recount
      38  S  record_all('close')
      39  S  COMMIT
      40  P  BEGIN
      41  P  retire(3)
      42  P  install(3, 'bolt', 30)
      43  P  put(1, 12)
      44  Q  BEGIN
      45  Q  take(2, 5)
      46  Q  sample('bolt', 4)
      47  P  COMMIT
      48  R  BEGIN
      49  R  put(12, 7)
      50  Q  take(8, 6)
      51  R  take(8, 5)
      52  Q  COMMIT
      53  R  put(7, 2)
      54  R  COMMIT
      55  S  BEGIN
      56  S  SAVEPOINT late
      57  P  take_fullest('nut', 9)
      58  S  record_sku('handover', 'nut')
      59  S  ROLLBACK TO SAVEPOINT late
      60  P  top_up('nut', 6)
      61  S  record_sku('handover', 'nut')
      62  S  COMMIT
      63  P  BEGIN
      64  P  park(9, 'washer')
      65  Q  park(10, 'washer')
      66  S  BEGIN
      67  S  record_open('night', 'washer')
      68  Q  BEGIN
      69  Q  pour(11, 9)
      70  P  take(11, 13)
      71  P  COMMIT
      72  Q  clear(11)
      73  Q  COMMIT
      74  S  lock_bin(10)
      75  S  record_open('dawn', 'washer')
      76  S  COMMIT
      77  P  BEGIN
      78  P  put(8, 9)
      79  P  take(5, 4)
      80  R  take(8, 12)
      81  Q  BEGIN
      82  Q  sample('nut', 3)
      83  P  COMMIT
      84  R  BEGIN
      85  R  put(5, 20)
      86  P  take(12, 18)
      87  Q  take(6, 16)
      88  Q  COMMIT
      89  R  COMMIT
  - id: report
    type: code
    label: stock_report.sql
    content: |
      WITH ledger AS (
          SELECT bin,
                 count(*) FILTER (WHERE delta < 0) AS picks,
                 sum(delta) FILTER (WHERE delta > 0) AS received,
                 sum(delta) AS net
          FROM moves
          GROUP BY bin
      ),
      per_bin AS (
          SELECT b.sku,
                 l.picks,
                 l.received,
                 b.qty - (o.qty + coalesce(l.net, 0)) AS drift
          FROM bins AS b
          JOIN opening AS o ON o.id = b.id
          LEFT JOIN ledger AS l ON l.bin = b.id
      )
      SELECT sku,
             sum(picks) AS picks,
             sum(received) AS received,
             sum(drift) AS drift
      FROM per_bin
      GROUP BY sku
      ORDER BY sku;
  - id: review
    type: note
    label: Review thread on the pull request that adds the schedule
    content: |
      dev-2: I started on the expected file by running each transaction alone, in the order of the commits. Row locks
      make writers queue, so that ought to be what the interleaved run gives as well. For the bolts I get the top-up
      raising bins 2 and 4, by 5 each.

      dev-5: All three logins are members of floor_staff, and we put that role on read committed last spring, so I
      would not expect the database to matter. If it does, any transaction that hits a conflict is lost as a whole.

      dev-2: For the ledger I assumed one moves row per changed bin and ids without holes, because the trigger runs in
      the same transaction as the update. Finance reconciles on max(id) = count(*), so I would like the test to
      assert that.

      dev-7: Step 28 is the refill screen. It should show every bin under 22, except those that somebody has changed
      and not yet committed. Step 26 feeds the walking route, which takes the first row to be the emptiest bin and the
      last to be the fullest of the three.

      dev-5: Step 42 puts bin 3 straight back in the same transaction, so nobody else can tell that it was ever gone.

      dev-7: The night block is there for two promises that we made to the floor. The first is that park() always leaves
      one open bin of a SKU, so steps 64 and 65 cannot both take effect. The second is that pour() followed by clear()
      in one transaction only moves stock and never changes the total, so the washers should come out at 55.

      dev-2: Then the report is easy: drift is zero for every SKU, as the trigger sees every change of quantity. And the
      auditor writes one row in counts for each different label in the schedule, so I have put down six rows for now.
      If step 58 and step 61 clash on the label, we can rename one of them.

      dev-5: Step 30 is how the picker app shows a bin while someone stands in front of it. I believe an auditor who
      touches that bin meanwhile gets an error and has to start the count again, but support has never seen a ticket.

      dev-7: In the last block, step 80 should queue behind the delivery to bin 8 and then find enough there. A
      statement holds only the rows that it changes, and holds them until its COMMIT, so those waits are easy to list.

      maintainer-1: None of this has been run yet. Please work the file out from the SQL before we merge.
