id: field-app-sync
version: 1.0.0
expectedResolution: |
  1. seq 1, W1, stamp 1480, {owner: tech-1}, hours 5; seq 2, W2, stamp 1410, {status: started}, hours 2;
     seq 3, W3, stamp 1500, {status: checked}, hours 6.
     s1's reply was lost, so ops 1 and 2 stayed, and later edits merged into them and restamped them.
  2. W1: tech-4, open, 12, visible; W2: tech-5, started, 6, visible; W3: tech-6, checked, 14, hidden.
     s1, s6 and s12 were applied, and s4 was not. What was merged into an op already applied is skipped as a duplicate:
     the tablet's 5 hours on W1 and its advance of W2, and the phone's advance of W2. The phone's 9 hours went up in s12
     before the discard. The tablet takes W1 from checked to closed (s11) to open (s13). W3, removed at 1150, is revived
     by the tablet's status at 1290 and hidden again by the removal at 1400.
  3. W1: owner 1113, status 1430, removedAt 0. W2: owner 1120, status 1112, removedAt 0.
     W3: owner 1260, status 1290, removedAt 1400.
     The tablet's first assignment is clamped to 1110; the laptop sees it in s3, and its merged op at 1113 beats it. The
     tablet's clock stays above 1500 after its correction, so s13 is clamped to 1370+60. The laptop's last op on W3 has
     stamp 1260, which only ties the phone's owner and so loses.
  4. W1: tech-4, open, 12, visible; W2: tech-5, started, 6, visible; W3: tech-6, started, 1, hidden.
     The phone never downloads W3: each time that W3 is in a page it receives, the phone is its last writer.
  5. phone W3 status started; phone W3 hours 1; tablet W1 hours 3; laptop W2 hours 2.
     Nothing else differs. Each device is the last writer of that order, so the filter hides it for good.
  6. W1: tech-4, open, 8, visible; W2: tech-5, started, 6, visible; W3: tech-6, checked, 14, visible.
     The tablet's 5 hours now arrive. The phone's outbox is longer, so with batches of 2 its W1 op misses s12 and is
     discarded with the 9 hours. Its last removal is still queued after s15.
  7. W1: tech-4, open, 12, visible; W2: tech-5, started, 6, visible; W3: tech-7, closed, 14, hidden.
     s9 now returns W3 to the laptop, which learns status checked and clock 1290. Its last op has stamp 1292 and status
     closed, and wins both fields. The removal at 1400 is later still.
  8. W1: tech-4, open, 12, visible; W2: tech-5, started, 6, visible; W3: tech-7, checked, 14, visible.
     Nothing is clamped at 600. The laptop learns 1300 in s3, so its last op has stamp 1307 and beats the phone's owner
     at 1260. W3's status has stamp 1500, which the phone never sees, so its removal at 1400 does not hide W3.
  9. Without s1, W1: tech-1, checked, 17, visible; W2: tech-5, started, 6, visible; W3: tech-7, checked, 14, hidden.
     The tablet's merged ops are new at s7, so its 5 hours count and its owner is clamped to 1270, beating tech-4. The
     laptop learns 1270 in s9, and its last op on W3 now beats the phone's owner.
     Without s2, W1: tech-4, closed, 3, visible; W2: tech-2, started, 6, visible; W3: tech-6, checked, 14, visible.
     The phone's 4 hours merge into its assignment of W2 and restamp it to 1140, which beats tech-5 at 1120. Its queue
     runs behind, so the 9 hours are discarded unsent and its last removal is still queued at the end.
     Without s10, W1: tech-4, open, 3, visible; W2: tech-5, started, 6, visible; W3: tech-7, checked, 14, visible.
     s12 and s15 both resend ops 3 and 4, so tech-6 and the last removal stay queued, and the 9 hours are discarded.
  10. phone W2 owner tech-2; phone W2 hours 4; phone W3 status started; phone W3 hours 1; tablet W1 hours 8.
     Nothing else differs. The server ends with W1: tech-4, open, 17, visible; W2: tech-5, started, 6, visible;
     W3: tech-6, checked, 14, hidden. The phone is the last writer of W2 and W3, and the tablet of W1, so the filter
     keeps those copies stale even though no request failed.
requiredEvidence:
  - model
  - client
  - server
  - settings
  - device-inventory
  - activity-log
  - gateway-log
disqualifyingErrors:
  - >-
    Treats s1, s6 or s12 as not applied because the client saw a failure, or treats s4 as applied.
  - >-
    Applies edits that were merged into an op the server had already applied, such as the tablet's 5 hours on W1.
  - >-
    Uses the default maxAhead of 600 for the actual run, or the phone's pending batchSize.
  - >-
    Lets the tablet win, or the laptop lose, every conflict because of its wall clock.
  - >-
    Resets the tablet's stamps to server time after its clock is corrected.
  - >-
    Treats a removal as final, or lets an equal stamp overwrite a field.
  - >-
    Drops the phone's 9 hours in the actual run because they were discarded on the device.
  - >-
    Says that more syncing makes every device match the server.
  - >-
    Says that C1 gets every hour to the server, or that C2 or C3 leaves the server's final state unchanged.
  - >-
    Says that losing s1, s2 or s10 only delays edits, and leaves the final state of the server unchanged.
  - >-
    Says that the devices converge when no sync fails, or repeats the differences of the actual run for that case.
rubric:
  correctness: >-
    Ops, values, stamps and the list of differences equal those in the resolution. Within a deliverable, more correct
    values are better.
  evidenceGrounding: >-
    Joins activity-log with gateway-log, takes settings from settings and device-inventory, and follows the code, not
    support-ticket's claims.
  constraintHandling: >-
    Respects merging and restamping, duplicate detection, clamping, batch and page limits and the writer filter, and
    applies one change at a time.
  completeness: >-
    Describes all three work orders wherever asked, including hidden ones, and lists every lasting difference of
    both runs and no others.
