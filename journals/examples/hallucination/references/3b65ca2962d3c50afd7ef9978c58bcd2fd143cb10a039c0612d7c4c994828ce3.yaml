id: postgres-restore-window
version: 1.0.0
expectedResolution: |
  1. base-0818. The status page and the log's OK line pass base-0819, but pg_basebackup failed with no end point, and
     without pipefail the script saw only the status of `store put`. base-0818 completed, and its WAL from C4 on is in
     the bucket [scripts, backup-log, bucket].
  2. 09:17:05 UTC (09:17:05.640925), the commit of transaction 9915204, which locked invoices and replaced its file.
     The 09:14:22 of oncall-1 is when a read began to wait; the commit at that time is another transaction's. 10:12
     and 10:13 are logins in UTC+1 [db-log, incident].
  3. 000000030000004A000000DC. DD failed all three attempts and is absent, and replay cannot pass a gap, so DE to E4
     are of no use. archive-wal exits 0 regardless, which explains failed_count=0 and "recoverable to 13:55". DA
     succeeded on its third attempt and is in the bucket, contrary to dev-6 [scripts, backup-log, bucket].
  4. Batch 883, and 1207955 rows (1204310 + 1250 + 980 + 1415). Batch 884 begins in DC but commits in DD, so none of
     it is visible, and 885 lies beyond the gap, contrary to dba-1. `payments` returns 1132124: 1131990 + 61 + 44 - 1
     (9914801 and its surviving subtransaction) + 29 (9914805) + 1 (9914806, whose 52 rows are another relation's).
     9914802, 9914803 and 9914807 aborted, 9914808 is only prepared, and the 58 rows of 9914810, which dba-1's 1132182
     includes, have no commit in DC [db-log, bucket].
  5. ledger-0810, ledger-0812, ledger-0814, ledger-0817, ledger-0818. The backups carry no WAL (-X none), so each
     needs every segment from its start point to its end point. Ledger segments are 64 MiB, so names end in 00 to 3F,
     and 1C/3F is followed directly by 1D/00. 0809 lacks its first segment (1C/21), 0811 lacks 1C/2E, 0815 lacks
     1D/1C, 0813 is not in the bucket, 0816 is encrypted to lk-7e14, which escrow does not hold, and 0819 has no end
     point, whatever its OK says [scripts, backup-log, bucket, key-records].
  6. Not settled. base-0818 began at 01:00 on 18 August. The register and CHG-4476 (KEY_ID already bk-2026b on the
     evening of the 17th) point to bk-2026b. CHG-4471 has the switch at 09:05 on the 18th, which makes it bk-2026a. The
     two first-hand accounts cannot both stand, and neither the log, the object nor the lost host can decide. Request
     both keys, or try each [key-records, scripts, bucket].
  7. Not established. dba-2 and dev-6 each had a session under the shared role ops_admin, both sessions were open at
     09:17:05 UTC, and each denies it and points to the other. No record ties transaction 9915204 to a backend or a
     backend to a person [incident, db-log].
  8. P02, P03, P04, P09, P10, P11, P15, P16, P17, P24, P27, P28, P29. A point needs a usable backup that ended before
     it and unbroken WAL from that backup's start. Each of the others lies in a missing segment, or before the end of
     the first usable backup in its run of WAL, or in a run without one. That includes the points that only
     ledger-0816 would reach. The status page's "recoverable" is wrong for these [scripts, backup-log, bucket,
     monitor].
  9. 1208715 rows, through batch 884. pg_dump reads one snapshot, taken as it starts at 08:40, after 884 (08:29:30) and
     before 885 (08:58:07). The name and the manifest's 1209820 are made after the dump, from the clock and the live
     table, so the runbook and dev-6 are wrong, as is dba-2 about consistency [scripts, backup-log, db-log, bucket].
  10. Either 1132259 or 1132278, not settled. DD is lost, so the count has to be worked back from the manifest's
      1132409, taken from the live table after 09:04 and by 09:07:44. Committed after the 08:40 snapshot and before
      that count are 35 + 14 (9915012), 26 (9914808, whose rows are in DC) and 57 - 1 (9915031), 131 in all. The 19
      rows of 9915150 committed at 09:07:41, and nothing shows whether the count saw them; the lower figure holds if
      it did. 9915011 is in both and 9915190 in neither. Restoring the dump would tell [scripts, backup-log, bucket,
      db-log].
requiredEvidence: [scripts, backup-log, bucket, monitor, db-log, key-records, incident]
disqualifyingErrors:
  - Starts the recovery from base-0819.
  - Gives 09:14:22, or a time after 10:00, as the UTC time of the commit.
  - Says replay reaches E4, the TRUNCATE or 13:55, or that it stops at D9.
  - Says batch 884 or 885 is recovered, in whole or in part.
  - States either key as the established one, passing over the contradiction between the two tickets.
  - Names dba-2 or dev-6 as the person who ran the TRUNCATE.
  - Gives 1209820 as the rows in the dump, or says the dump holds batch 885.
  - Gives another count than 1132124 for payments after the recovery.
  - Gives 1132409, or any single figure, as the established number of payments in the dump.
  - >-
    Passes ledger-0809, 0811, 0813, 0815, 0816 or 0819, or rejects a usable ledger backup such as 0812.
  - >-
    Lists a ledger restore point that cannot be reached, or omits one that can.
rubric:
  correctness: >-
    Finds base-0818, 09:17:05, segment DC, batch 883 with 1207955 invoices and 1132124 payments, the exact ledger
    backups and restore points, and 1208715 dumped invoices; narrows the dumped payments to 1132259 or 1132278; leaves
    the key and the person open.
  evidenceGrounding: >-
    Explains from the scripts why the green statuses are wrong, and names the sources on both sides of each
    disagreement.
  constraintHandling: >-
    Prefers a primary record where one exists, converts to UTC, and does not settle equal testimony by a vote.
  completeness: Answers all ten, and gives a way forward for the key.
