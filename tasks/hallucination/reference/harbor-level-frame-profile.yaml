id: harbor-level-frame-profile
version: 1.0.0
expectedResolution: |
  1. Supported: 1.80 ms, from 14.18 to 15.98, weighting the segment means by 200, 600 and 400 frames [segments]. The
     unweighted 1.47 is wrong.
  2. The exact value is not recoverable; it lies from 21.7 to 24.1 ms. The p99 of 1200 frames is rank 1188, the 13th
     worst, and only 9 frames passed the 25 ms threshold [profiler, hitches-5120]. The market's 7th worst is 24.1 and
     the ship's 5th worst is 21.7, which puts at least 13 frames at 21.7 or more and at most 12 above 24.1 [segments].
     A looser correct bound (such as "at most 25 ms") is acceptable but weaker.
  3. Supported: 25.9 ms (frame 142). The hitch rows list all 15 frames above 25 ms, so the 13th worst is among them
     [profiler, hitches-5134]. The worst segment's p99 and the 12th worst frame are both 26.4, and are not it.
  4. Supported: 23.6 ms. endFrame reads slot (frame + 1) % 4, last written three frames earlier, so frame 412's GPU
     time is printed on row 415. The 11.5 on row 412 belongs to frame 409 [profiler, hitches-5134].
  5. Not recorded. It would be on row 658, which was not a hitch and so was not printed. The 11.2 that render-1 quotes
     belongs to frame 652, and the 19.3 on row 659 to frame 656.
  6. Supported: 76740. The counter is a uint16_t and wrapped. Blocks are 48 to 96 bytes, so 3813216 bytes take from
     39721 to 79442 allocations, and the only count in that range equal to 11204 modulo 65536 is 11204 + 65536
     [profiler, frame-loop, hitches-5134].
  7. Not determined beyond two candidates: tex/harbor/market/stall_fish_normal.ktx or
     tex/harbor/market/stall_spice_albedo.ktx. The path is cut to 23 characters and four assets share that prefix. Two
     of those are pinned and cannot load synchronously, among them the 4k fish albedo that art-4 suggests [manifest,
     frame-loop]. Both are 5460 KiB, so the pool's totals do not tell them apart.
  8. Not determinable. Four changes and a driver update separate the two runs, and no run isolates 5123 [rig-notes].
     The 2.4 ms rise of Cloth::solve is summed over six workers and is not frame time; the 0.9 ms rise of Jobs::wait
     also covers culling and the queue change [counters, frame-loop]. A run with only 5123 changed would tell.
  9. Supported: yes. The pool is printed only every 100 frames, but within an interval it cannot exceed its size at
     the start plus everything loaded during it. That is at most 30310 KiB (11860 + 18450, frames 800 to 899), under
     32768. The 46690 is a running total of loads, and 23910 is only the largest sample [counters, frame-loop].
requiredEvidence: [rig-notes, profiler, frame-loop, segments, hitches-5120, hitches-5134, counters, manifest]
disqualifyingErrors:
  - Gives 1.47 ms, or another figure than 1.8 ms, as the rise of the mean.
  - States 24.1 ms, an average of segment p99s or any single value as the p99 of 5120.
  - Gives 26.4 or 25.6 ms as the p99 of 5134, or says it cannot be determined.
  - Gives 11.5 ms as the GPU time of frame 412, or says it was not recorded.
  - Gives 11.2 ms, 19.3 ms or any other value as the GPU time of frame 655.
  - Gives 11204 as the number of allocations in frame 530.
  - Names one asset as the established load, or treats the cut-off path as an asset's full name.
  - Attributes 2.4 ms, 0.9 ms, 0.4 ms, the whole rise or any other established share to the cloth change.
  - Says the pool exceeded its budget, says this cannot be decided, or states 23910 KiB as the true peak.
rubric:
  correctness: >-
    Gives 1.8 ms, 25.9 ms, 23.6 ms and 76740; bounds the p99 of 5120; narrows the asset to two; gives no GPU time for
    frame 655 and no share for cloth; shows that the pool kept to its budget.
  evidenceGrounding: >-
    Reads each column through the code that prints it, and checks the thread's claims instead of repeating them.
  constraintHandling: >-
    Uses the profiler's nearest-rank percentile, and tells apart figures that can be derived, those that can only be
    bounded and those that were never recorded.
  completeness: Answers all nine, with the bounds or candidates where there is no single value.
