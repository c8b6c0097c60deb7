id: depot-session-schedule
version: 1.0.0
expectedResolution: |
  On depot, P, Q and R are read committed and S is repeatable read: role-in-database beats role, which beats database,
  and floor_staff's setting is not inherited [cluster, harness]. All values match a run on PostgreSQL 15.18.
  1. 09 until 11, 15 until 16, 19 until 20, 26 until 29, 31 until 32, 46 until 47, 51 until 52, 69 until 71, 82 until 83,
     85 until 87, 86 until 87. Rolling back to a savepoint releases the row lock that 19 waits for. Step 82 keeps its
     lock on bin 5, though the row (now 6) fails the recheck. The error at 87 releases Q's locks at once, before 88.
  2. Step 09 sets bin 4 to 22; step 15 sets bin 1 to 2. Step 09's snapshot picks bins 3 and 4. Bin 3, now 21, fails the
     recheck; bin 2, now 17, was never a candidate; the subquery keeps max 40, so 12 + 10. Step 15's subquery picks
     bin 1 (23) and is not run again, so 8 - 6.
  3. (5, 5), (6, 27), (8, 9). The sort uses the snapshot (5, 12, 18, 21, 24) and the rows come back in their new
     versions. Bin 7, now on hold, drops out, and bin 8 fills the limit.
  4. Ids 2, 3. Under 22 in the snapshot are 1, 2, 3, 5, 6, 7, 8 and 10. Q holds 1, 6, 7 and 8, S holds 10, and the
     waiting step 26 has already locked 5. Bin 4 is exactly 22.
  5. 35 40001, 36 25P02, 51 23514, 53 25P02, 80 23514, 87 23514. 40001 is serialization_failure, 25P02 is
     in_failed_sql_transaction, and 23514 is check_violation (3 - 5, 8 - 12 and 15 - 16). Step 80 fails without waiting,
     since the constraint is checked on the snapshot's row before the lock is sought.
     Step 13 wrote a new version of bin 11 after S's snapshot, though no value
     changed. Step 31 succeeds: step 02 came before the snapshot (taken at 03), and step 30 only locked the row. Step
     54 rolls back without an error.
  6. start 84, close 263, handover 64, night 25, dawn 25. S recovers at 37 and commits. close is the snapshot's 279 with
     S's own +4 and -20. The handover snapshot is taken at 58, after 57, and survives the rollback at 59:
     5 + 18 + 18 + 3 + 20. Step 65 parks bin 10 because P's park of bin 9 is uncommitted, so S sees only bin 9 open,
     both times.
  7. 1=14, 2=8, 3=30, 4=18, 5=26, 6=18, 7=18, 8=17, 9=58, 10=10, 11=0, 12=2. Step 46 changes only bins 2 and 4: bin 1 is 2
     in its snapshot, the old bin 3 is deleted and the new one is invisible. Step 49 is rolled back. Step 57 takes 9
     from bin 6, and step 60 adds 20 / 4 to bins 5 and 8. Step 69 adds the snapshot's 33, not 20. Step 82 is rolled back.
  8. Highest 35; absent 9, 16, 21, 31, 32, 33. Steps 18, 34, 49 and 82 (bins 6, 7 and 12) drew those ids and were rolled
     back. Failed updates and changes of state draw none [schema].
  9. ('bolt', 8, 33, 9), ('nut', 7, 54, 0), ('washer', 4, 37, 0). Columns are sku, picks, received, drift. Bolts received
     11 + 10 + 12, nuts 15 + 5 + 5 + 9 + 20, washers 4 + 33. Replacing bin 3 (21) with 30 fires no trigger.
  10. Errors 09 40001, 12 25P02, 51 40001, 53 25P02, 75 23502, 80 23514, 87 23514; counts start 84, close 214,
      handover 74; bins 1=25, 4=8.
      Here R is repeatable read and S is read committed. R's first transaction is lost, so bin 1 goes 23, 17, 29, 25
      and bin 4 goes 12, 8. Step 35 succeeds but is undone at 37. At 75 no washer bin is open, the sum is NULL
      (not_null_violation), and the night row is rolled back with it.
requiredEvidence: [schema, fixture, cluster, queries, harness, schedule, report]
disqualifyingErrors:
  - Runs the auditor at read committed on depot because of floor_staff, or the planner at repeatable read there.
  - Runs transactions one after another, or reruns a waiting statement or its subquery on a fresh snapshot.
  - Sorts the rows of step 26 by their new quantities, includes bin 7, or returns only two rows.
  - Includes bin 5 in step 28 because nobody has an uncommitted change to it.
  - Says step 31 fails, or that step 35 succeeds on depot because step 13 changed no value.
  - Says the auditor's first transaction is lost as a whole, or that steps 58 and 61 clash.
  - Lets step 46 change the reinstalled bin 3, or keeps step 49's change.
  - Says only one of the two parks takes effect, or that the washers total 55.
  - Says the ids in moves have no holes, or that every drift is zero.
  - Says step 80 waits or succeeds, that step 85 does not wait, or that the waits of 85 and 86 last until 88.
  - Says the two databases give the same results.
rubric:
  correctness: >-
    Matches the waits, rows, errors and quantities exactly. SQLSTATEs and condition names are equally good, and the
    order of the rows of counts does not matter.
  evidenceGrounding: >-
    Derives each session's isolation level from the role settings, and each result from the snapshot and the locks at
    that step, and does not rely on the review thread.
  constraintHandling: >-
    Applies PostgreSQL's own rules for rechecks, savepoints, sequences and aborted transactions, and the harness's
    definitions of a wait and an error. Keeps the two databases apart.
  completeness: Answers all ten deliverables, with no step, bin or row missing from a list or added to it.
