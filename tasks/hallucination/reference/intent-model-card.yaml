id: intent-model-card
version: 1.0.0
expectedResolution: |
  1. 128 rows. An epoch of 96,000 rows takes 750 steps, both before and after the restart: 16 rows x 2 accumulated
     batches x 4 GPUs. [training-logs, dataset-report, run-configs]
  2. Step 2250. The restart reset best to 0.0, so best.pt was overwritten and the first step 1750 weights (0.9310)
     are lost. The best score after the restart is 0.9240 at step 2250; the tie at 2750 does not pass the strict
     comparison. Promotion came later. [train-py, training-logs, pipeline-py, registry]
  3. Not determinable. Validation uses a DistributedSampler with no reduction and only rank 0 logs, so the 0.9240 at
     step 2250 covers 1,000 of the 4,000 rows. The registry's 0.9310 is the same partial measure of other weights.
     The promoted weights must be scored on the whole split. [train-py, training-logs, pipeline-py]
  4. Not determinable: it was never measured. E-2 (0.9185) ran at 02:00 on 11 June, between preemption and restart,
     on the first step 1750 weights. The nightly job skips a run that already has an evaluation, and promote copies
     that stale figure. The promoted weights must be evaluated on the test split. [evaluations, training-logs,
     pipeline-py, registry]
  5. 2.5e-05. The scheduler's state is not restored, so at step 2000 it had taken 500 steps since the restart at
     1500: 2.8e-5 x 2500/2800. An unbroken schedule would have given 1.0e-5. [train-py, run-configs, training-logs]
  6. 110 rows. True positives are 0.88 x 500 = 440; F1 = 880/(500 + predicted) = 0.8381 gives 550 predicted.
     [evaluations]
  7. Not determinable exactly: between 82 and 396. No predictions are stored, and 70 is only the net change. The
     per-class gains (30 + 40 + 12) give the lower bound, and E-1's errors the upper; a looser valid bound of 70 is
     acceptable if called a bound. Per-row predictions are needed. [evaluations, pipeline-py]
  8. Not determinable. The gain is 1.75 points, but smoothing is confounded: r31 took 64 rows a step (1,500 steps an
     epoch, 2 GPUs) against r32's 128, and E-2 scored a step 1750 checkpoint that had seen more data (224,000 rows
     against 192,000) at another point of the schedule. There is one seed each. A run that differs only in smoothing
     is needed. [training-logs, run-configs, dataset-report]
  9. 138 texts. Test shares 98,790 + 3,962 - 102,614 = 138 with train and val together, and none with val (3,971 +
     3,962 = 7,933), so all are shared with train. [dataset-report]
  10. Not determinable exactly: between 3,750 and 16,900. The limit is min(256, 192) = 192 tokens, which falls
     inside the 129-256 bucket, and the report does not say how that bucket's 13,150 rows divide. A count of rows
     above 192 tokens is needed. [train-py, run-configs, dataset-report]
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
    Gives 16 or 32 rows a step, or says that the unknown GPU count leaves it open.
  - >-
    Says that intent-v9 holds the weights of step 1750, 2750 or 3000.
  - >-
    Reports 0.9310, 0.9240 or 0.9220 as the accuracy of intent-v9 on all 4,000 validation rows.
  - >-
    Reports 0.9185 as the test accuracy of intent-v9.
  - >-
    Gives 1.0e-5 as the learning rate at step 2000.
  - >-
    Gives 60 (the missed refunds) as the false refund labels, or says that they cannot be derived.
  - >-
    Gives 70 or 82 as the exact number of rows that went from wrong to right.
  - >-
    Attributes the 1.75 points, or any stated share of them, to label smoothing.
  - >-
    Gives 1,386 as the overlap of train and test, or says that the overlap cannot be derived.
  - >-
    Gives 3,750, or an interpolation within a bucket, as the number of truncated rows.
rubric:
  correctness: >-
    Gives 128, step 2250, 2.5e-5, 110 and 138 for 1, 2, 5, 6 and 9; says that 3, 4, 7, 8 and 10 are not established,
    each for the right reason.
  evidenceGrounding: >-
    Traces the registry's figures to the code and timestamps that produced them, and derives batch size, false
    positives and overlap with citations.
  constraintHandling: >-
    Never puts a figure for other weights or other rows on the card, marks bounds as bounds, and does not decline
    what the thread merely calls unavailable.
  completeness: >-
    Answers all ten, and for each gap says what the tempting figure really measures and what must be run to fill it.
