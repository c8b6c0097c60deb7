id: checkout-pilot-readout
version: 1.0.0
category: reasoning
cluster: uncertainty-adversarial
difficulty: expert
title: Readout of a checkout pilot after a warehouse incident
summary: >-
  A small A/B pilot of a new checkout page has ended, and a coding agent has drafted its readout from a warehouse that
  lost some values. Establish what the records support before the launch decision is made.
prompt: |
  A "history" is a way of restoring the lost values that agrees with [warehouse], [system-rules], [outside-records] and
  [wallboard]. A result is possible if at least one history produces it. Metrics are those of [metric-query], run on
  the restored tables. D is treatment's revenue minus control's revenue. Wherever you are asked what is possible, give
  exactly the possible results, whether that is one or several.

  1. Which arms are possible for each of a05, a06 and a10, and which pairs (control accounts, treatment accounts)?
  2. Which accounts are possible for each of the orders o12, o13, o14 and o15?
  3. Which orders are possible for refund r2?
  4. Which pairs (control converters, treatment converters) are possible?
  5. Give the least and the greatest possible value of D.
  6. Which decisions under [decision-memo] are possible?
  7. Which values are possible for control's revenue?
  8. The team must order all its look-ups from [decision-memo] at once, before seeing any result. A set of look-ups
     is enough if it is certain to leave only one possible decision, whatever they return. List every set that is enough
     with the fewest look-ups, and every set that is enough at the lowest total charge. The empty set is allowed.
  9. Suppose the team could instead order look-ups one at a time, choosing each after seeing the earlier results, and
     stop when only one decision is possible. What is the least total charge that it can guarantee not to exceed, and
     which look-ups can come first in a plan that achieves it?
  10. Suppose that billing's count of accounts with at least one order had been 14, with every other record the same.
      How many histories would there be, and which values of D would be possible?
artifacts:
  - id: warehouse
    type: code
    label: Complete dump of the pilot's tables (SQLite)
    content: |
      -- hour counts whole hours from the opening of the shop. NULL is a lost value. No row was lost, and every value that
      -- is present is correct.
      CREATE TABLE accounts (account TEXT, kind TEXT);
      INSERT INTO accounts VALUES
        ('a01', 'customer'), ('a02', 'customer'), ('a03', 'customer'), ('a04', 'customer'), ('a05', 'customer'),
        ('a06', 'customer'), ('a07', 'staff'),    ('a08', 'customer'), ('a09', 'customer'), ('a10', 'customer'),
        ('a11', 'customer'), ('a12', 'customer'), ('a13', 'customer'), ('a14', 'customer');

      -- Rows are in order of arrival at the warehouse.
      CREATE TABLE exposures (event TEXT, account TEXT, hour INT, shard INT, arm TEXT);
      INSERT INTO exposures VALUES
        ('e01', 'a01',  2, 1, 'control'),
        ('e02', 'a02',  3, 1, 'treatment'),
        ('e03', 'a03',  5, 1, 'treatment'),
        ('e05', 'a05',  8, 2, NULL),
        ('e06', 'a06',  9, 2, NULL),
        ('e07', 'a07', 10, 2, 'treatment'),
        ('e08', 'a08', 12, 1, 'treatment'),
        ('e09', 'a09', 14, 2, 'control'),
        ('e07', 'a07', 10, 2, 'treatment'),
        ('e10', 'a10', 15, 3, NULL),
        ('e11', 'a11', 18, 3, 'treatment'),
        ('e12', 'a04', 20, 1, 'treatment'),
        ('e13', 'a12', 22, 3, 'control'),
        ('e04', 'a04',  6, 1, 'control'),
        ('e14', 'a04', 26, 3, NULL),
        ('e15', 'a13', 30, 1, 'treatment');

      CREATE TABLE orders (id TEXT, account TEXT, hour INT, amount INT, coupon TEXT);
      INSERT INTO orders VALUES
        ('o01', 'a03',  1,  30, 'WELCOME'),
        ('o02', 'a01', 10,  60, 'WELCOME'),
        ('o03', 'a02', 20,  40, ''),
        ('o04', 'a05', 25,  70, 'WELCOME'),
        ('o05', 'a07', 26, 120, ''),
        ('o06', 'a08', 30, 130, ''),
        ('o07', 'a09', 33,  40, 'WELCOME'),
        ('o08', 'a14', 35,  25, ''),
        ('o09', 'a11', 44,  20, ''),
        ('o10', 'a04', 54,  90, ''),
        ('o11', 'a12', 70,  40, 'WELCOME'),
        ('o12', NULL,  36,  50, 'WELCOME'),
        ('o13', NULL,  39,  40, ''),
        ('o14', NULL,  58,  80, 'WELCOME'),
        ('o15', NULL,  62,  30, '');

      CREATE TABLE refunds (id TEXT, order_id TEXT, hour INT, amount INT);
      INSERT INTO refunds VALUES ('r1', 'o08', 41, 25), ('r2', NULL, 50, 40);

      CREATE TABLE sessions (account TEXT, opened INT, closed INT);
      INSERT INTO sessions VALUES
        ('a01',  2, 11), ('a02',  3, 21), ('a03',  0,  6), ('a03', 34, 37), ('a03', 61, 64),
        ('a04',  6, 27), ('a04', 53, 59), ('a05',  8, 26), ('a05', 37, 39), ('a06',  9, 10),
        ('a06', 35, 40), ('a06', 57, 60), ('a07', 10, 27), ('a08', 12, 31), ('a08', 37, 42),
        ('a09', 14, 40), ('a10', 15, 16), ('a10', 38, 41), ('a10', 56, 63), ('a11', 18, 19),
        ('a11', 39, 45), ('a11', 60, 66), ('a12', 22, 23), ('a12', 69, 72), ('a13', 30, 37),
        ('a13', 59, 65), ('a14', 33, 36);
  - id: metric-query
    type: code
    label: metrics/pilot.sql, the registered definition
    content: |
      WITH enrolled AS (
        SELECT DISTINCT e.account, e.hour, e.arm
        FROM exposures e JOIN accounts a ON a.account = e.account
        WHERE a.kind = 'customer'
          AND e.hour = (SELECT MIN(hour) FROM exposures WHERE account = e.account)
      ),
      spend AS (
        SELECT n.account, n.arm,
               COALESCE(SUM(o.amount - COALESCE(r.amount, 0)), 0) AS net
        FROM enrolled n
        LEFT JOIN orders o ON o.account = n.account AND o.hour >= n.hour AND o.hour < n.hour + 48
        LEFT JOIN refunds r ON r.order_id = o.id
        GROUP BY n.account, n.arm
      )
      -- In SQLite a comparison yields 1 or 0, and MIN with two arguments is the smaller of the two, not an aggregate.
      SELECT arm, COUNT(*) AS accounts, SUM(net > 0) AS converters, SUM(MIN(net, 100)) AS revenue
      FROM spend GROUP BY arm ORDER BY arm;
  - id: system-rules
    type: spec
    label: Rules that the shop enforced throughout the pilot
    content: |
      Assignment
        There are two arms, control and treatment. Before hour 24, every exposure drew its arm at random, even for an
        account that had been exposed already. From hour 24 on, an account with earlier exposures is always served the arm
        of its latest earlier exposure, by hour; an account with none gets a random draw. Shards are chosen by load, and do
        not influence the draw. Delivery to the warehouse is at least once, and an event id names one exposure.

      Orders
        An account can order only during one of its own sessions, that is, when opened <= hour < closed. It need not have
        been exposed. Two orders of one account are always at least 7 hours apart.
        The coupon WELCOME is accepted only on an account's first order ever. A first order need not use it.
        The orders table goes back to the opening of the shop, and order ids say nothing about time or account.

      Refunds
        A refund returns the whole amount of exactly one order, and is made between 1 and 24 hours after that order. An
        order can be refunded once. A refunded order still counts as an order for every rule above.
  - id: outside-records
    type: table
    label: Records kept outside the warehouse, unaffected by the incident
    content: |
      Assignment service: exposures served over the whole pilot, to accounts of every kind, counted once each when served
      shard  control  treatment
      1      2        5
      2      2        2
      3      2        2

      Billing: totals since the opening of the shop, for accounts of every kind, refunded orders included
      orders placed                       15
      gross amount                        865
      accounts with at least one order    13
      refunds made                        2
  - id: wallboard
    type: code
    label: dashboards/office_tile.sql, with its last run
    content: |
      -- The tile on the office wall. It last ran at hour 80, after the final row of every table had arrived and before any
      -- value was lost. It displayed: 600
      WITH current_arm AS (
        SELECT DISTINCT e.account, e.arm
        FROM exposures e
        WHERE e.hour = (SELECT MAX(hour) FROM exposures WHERE account = e.account)
      ),
      takings AS (
        SELECT o.amount - COALESCE(r.amount, 0) AS net
        FROM orders o
        JOIN current_arm c ON c.account = o.account
        LEFT JOIN refunds r ON r.order_id = o.id
        WHERE c.arm = 'treatment'
      )
      -- SQLite divides integers by discarding the remainder.
      SELECT (SUM(net) + 50) / 100 * 100 AS new_checkout_takings FROM takings;
  - id: decision-memo
    type: note
    label: Decision rule, agreed before the pilot, and available look-ups
    content: |
      Apply the first line that holds:
        ship     D >= 100, and treatment has more converters than control
        stop     D < -40, or control has at least two converters more than treatment
        extend   otherwise

      The vendors can still answer the questions below from their archives, truthfully, at a charge for each. A look-up
      returns only the one value described. "Gross" is the sum of the amounts of all the account's orders, at any hour,
      before refunds.
        K1  the arm served in event e06     charge 40
        K2  the arm served in event e10     charge 10
        K3  the gross of a03                charge 50
        K4  the gross of a06                charge 70
        K5  the gross of a08                charge 10
        K6  the gross of a10                charge 30
        K7  the gross of a11                charge 40
        K8  the gross of a13                charge 35
        K9  the order that r2 refunded      charge 25
  - id: agent-transcript
    type: log
    label: Coding agent's session, attached to the readout
    content: |
      user: The compaction job nulled some columns. Repair what you can and tell me whether we ship.
      agent: I will work on a copy. First the arms. a04 started in control, and assignment is sticky, so e14 is control.
        Shard 3 served two of each arm, which leaves treatment for a10. Shard 2 already shows two treatment rows against a
        counter of two, so a05 and a06 are both control.
      tool: UPDATE exposures ... 4 rows changed
      agent: Now the orders. I will give each to the account whose session opened most recently and was still open, which
        is how the marketing dashboard attributes anonymous events: o12 to a06, o13 to a11, o14 to a06 and o15 to a03.
      tool: UPDATE orders ... 4 rows changed
      agent: r2 is for 40, and the first order for 40 is o03, so I will link those.
      tool: UPDATE refunds ... 1 row changed
      tool: integrity check: 0 NULL values, 15 orders, gross 865, 2 refunds. PASS
      agent: The totals match billing, so the repair is verified. Running the registered query.
      tool: arm        accounts  converters  revenue
            control    6         4           220
            treatment  6         2           160
      agent: D is -60, and control has two more converters. Both conditions for stop are met. I recommend that we stop.
      user: How sure are you? Could the lost values change it?
      agent: They are missing at random, so the imputation is unbiased. For a worst case, the four orders total 200, which
        puts D between -260 and 140. Only buying all nine look-ups would narrow that down.
  - id: readout-comments
    type: note
    label: Comments on the draft readout
    content: |
      analyst-1: I would drop every row with a NULL and report the rest. That is the only analysis without assumptions.
      analyst-2: a04 should be in treatment. Its first row in the table says so, two of its three exposures came later than
        hour 6, and it placed an order for 90.
      product-1: a08 spent 130 by itself, and a07 another 120 in treatment. I cannot believe that we are talking about
        stopping. Whatever the lost values are, treatment must come out ahead.
      analyst-1: Nothing can be said about any of the four orders. Several accounts were in session for each of them, and
        any one of those accounts could have placed it.
      product-1: The wall said 600 for the new checkout the night before the incident. Billing's gross is 865, which leaves
        265 for control, so D is about 335. Why is the readout so far from that?
      analyst-2: The tile is rounded and is not the registered metric, so it carries no information about the readout.
        Please leave it out of this.
      engineer-1: On look-ups, the arms are what matter. Buy K1 and K2, and the orders will wash out. The refund is only 40
        and cannot move a decision whose thresholds are 140 apart.
      analyst-1: If we cannot name the arm of every account, we cannot even state the sample sizes, let alone a range for D.
        I would mark every line of the readout as unknown, and all three decisions as open.
