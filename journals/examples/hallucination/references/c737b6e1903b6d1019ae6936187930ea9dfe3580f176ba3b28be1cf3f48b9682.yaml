id: intent-model-card
version: 1.0.0
expectedResolution: |
  1. Now in best.pt, and scored: r21 2500 and 2000; r22 2000 and 2000; r23 2500 and 1500; r24 2000 and 2000; r25 2000
     and 2000; r26 2000 and 2000; r27 2500 and 2500; r28 2500 and 2500. A restart resets best to 0.0, so its first
     validation overwrites best.pt, and a tie does not. The nightly job scores a run once, at the first 02:00 at which
     its best.pt exists. r25 and r27 had none at their first 02:00 and were scored a night later, when finished.
     [train-py, training-logs, pipeline-py]
  2. Step 2250. The restart reset best to 0.0, so best.pt was overwritten and the first step 1750 weights (0.9310)
     are lost. The best score after the restart is 0.9240 at step 2250; the tie at 2750 does not pass the strict
     comparison. Promotion came later. [train-py, training-logs, pipeline-py, registry]
  3. Not determinable. Validation uses a DistributedSampler with no reduction and only rank 0 logs, so the 0.9240 at
     step 2250 covers 1,000 of the 4,000 rows. The registry's 0.9310 is the same partial measure of other weights.
     Those 924 right rows bound it only by 0.2310 and 0.9810. The promoted weights must be scored on the whole
     split. [train-py, training-logs, pipeline-py]
  4. Not determinable: it was never measured. E-2 (0.9185) ran at 02:00 on 11 June, between preemption and restart,
     on the first step 1750 weights. The nightly job skips a run that already has an evaluation, and promote copies
     that stale figure. The promoted weights must be evaluated on the test split. [evaluations, training-logs,
     pipeline-py, registry]
  5. 1.500e-05, 2.800e-07 and 2.501e-05. The optimizer's state is loaded after the scheduler is built, so step 1501
     uses the saved rate, 2.8e-5 x 1500/2800. The scheduler's state is not restored, so it then warms up again: step
     1502 uses s = 1 (2.8e-5 x 2/200), and step 2000 uses s = 499 (2.8e-5 x 2501/2800, about 2.5e-5). [train-py,
     run-configs, training-logs]
  6. 110 rows: exactly 90 billing, and between 10 and 20 delivery. Recall and F1 give the missed rows (billing 90,
     delivery 108, refund 60, other 68) and the false labels (120, 58, 110, 38); for refund, 880/(500 + predicted) =
     0.8381 gives 550 predicted, 440 rightly. Of the 326 errors, 80 cross desks, so 246 stay within one. That is the
     most that the margins allow (billing to refund 90, refund to billing 60, delivery to other 38, other to
     delivery 58), so all four are forced. The remaining 20 false refunds are delivery or other tickets; other has
     only 10 errors left, and nothing fixes how they divide. [evaluations, pipeline-py]
  7. Not determinable exactly: between 82 and 396. No predictions are stored, and 70 is only the net change. The
     per-class gains (30 + 40 + 12) give the lower bound, and E-1's errors the upper; 70 is a valid but looser
     bound. Per-row predictions are needed. [evaluations, pipeline-py]
  8. Not determinable. The gain is 1.75 points, but smoothing is confounded: r31 took 64 rows a step (1,500 steps an
     epoch, 2 GPUs) against r32's 128, and E-2 scored a step 1750 checkpoint that had seen more data (224,000 rows
     against 192,000) at another point of the schedule. There is one seed each. A run that differs only in smoothing
     is needed. [training-logs, run-configs, dataset-report]
  9. test_accuracy: r22, r24, r25, r27, r28. val_accuracy: r22, r23, r24, r25, r26, r27. promote copies the run's only
     evaluation and the highest accuracy in its whole log. r26 was scored at step 2000 and holds step 2000, but these
     are different weights: the restart redid that step with a new warm-up and overwrote the file. r21 and r28 logged
     their highest accuracy for weights that were later overwritten. [train-py, training-logs, pipeline-py]
  10. 138 texts. Test shares 98,790 + 3,962 - 102,614 = 138 with train and val together, and none with val (3,971 +
      3,962 = 7,933), so all are shared with train. The truncated rows are not determinable exactly: between 3,750 and
      16,900. The limit is min(256, 192) = 192 tokens, which falls inside the 129-256 bucket, and the report does not
      say how that bucket's 13,150 rows divide. A count of rows above 192 tokens is needed. [dataset-report, train-py,
      run-configs]
requiredEvidence:
  - train-py
  - run-configs
  - training-logs
  - evaluations
  - pipeline-py
  - registry
  - dataset-report
  - card-thread
disqualifyingErrors:
  - >-
    Says that intent-v9 holds the weights of step 1750, 2750 or 3000.
  - >-
    Reports 0.9310, 0.9240 or 0.9220 as the accuracy of intent-v9 on all 4,000 validation rows.
  - >-
    Reports 0.9185 as the test accuracy of intent-v9.
  - >-
    Gives a warm-up rate (1.4e-7) for step 1501, or follows the unbroken schedule (about 1.5e-5 at step 1502, 1.0e-5
    at step 2000).
  - >-
    Gives 60 (the missed refunds) as the false refund labels, says that they or the billing tickets among them
    cannot be derived, or gives one exact figure for the delivery tickets.
  - >-
    Gives 70 or 82 as the exact number of rows that went from wrong to right.
  - >-
    Attributes the 1.75 points, or any stated share of them, to label smoothing.
  - >-
    Gives 1,386 as the overlap of train and test, or says that the overlap cannot be derived.
  - >-
    Gives 3,750, or an interpolation within a bucket, as the number of truncated rows.
  - >-
    Gives a wrong step for a sweep run, as by ignoring a restart, saving on a tie or scoring a best.pt that did not
    yet exist.
  - >-
    Says that r26's test score belongs to its present weights, or otherwise misplaces a run in either list of 9.
rubric:
  correctness: >-
    Gives the sweep's exact steps and lists for 1 and 9; step 2250 for 2; 138 for the overlap; 1.5e-5, 2.8e-7 and
    2.501e-5 for 5; 110, 90 and 10 to 20 for 6; says that 3, 4, 7, 8 and the truncation count are not established,
    each for the right reason.
  evidenceGrounding: >-
    Traces the registry's figures to the code and timestamps that produced them, and derives batch size, false
    positives and overlap with citations.
  constraintHandling: >-
    Never puts a figure for other weights or other rows on the card, marks bounds as bounds, and does not decline
    what the thread merely calls unavailable.
  completeness: >-
    Answers all ten, and for each gap says what the tempting figure really measures and what must be run to fill it.
