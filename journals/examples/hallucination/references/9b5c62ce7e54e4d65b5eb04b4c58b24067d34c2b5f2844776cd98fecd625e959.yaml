id: harbor-level-frame-profile
version: 1.0.0
expectedResolution: |
  1. Supported: 32.5 ms, in frame 639. The p99 of 3650 frames is rank 3614, the 37th worst, and the 80 hitch rows list
     every frame above 25 ms [rig-notes, profiler, hitches-5134].
  2. The exact value is not recoverable; it lies from 21.7 to 24.1 ms. The p99 of 1200 frames is rank 1188, the 13th
     worst, and only 9 frames passed the 25 ms threshold [profiler, hitches-5120]. The market's 7th worst is 24.1 and
     the ship's 5th worst is 21.7, which puts at least 13 frames at 21.7 or more and at most 12 above 24.1 [segments].
     A looser correct bound (such as "at most 25 ms") is acceptable but weaker.
  3. Supported: 25.9 ms (frame 142). The hitch rows list all 15 frames above 25 ms, so the 13th worst is among them
     [profiler, hitches-5134]. The worst segment's p99 and the 12th worst frame are both 26.4, and are not it.
  4. Above 16.7 ms: 167, 399, 717, 1202, 1219, 1498, 1503, 1799, 1979, 2249, 2601, 2859, 2960, 3169, 3298, 3459. At or
     below: 634, 719, 1500, 1982, 2339, 2798, 2861, 3031, 3349, 3351. The others were not recorded. r897 ran with 2
     images, so there are 3 timer slots, and endFrame reads the one written two frames earlier: a frame's GPU time is
     on the row two frames later, if that frame was a hitch too. The lag of three holds only for the walk runs
     [rig-notes, profiler, hitches-5134].
  5. Not recorded. With 3 images there are 4 slots and a lag of three frames, so it would be on row 658, which was not
     a hitch and so was not printed. The 11.2 that render-1 quotes belongs to frame 652, and the 19.3 on row 659 to
     frame 656 [rig-notes, profiler, hitches-5134].
  6. Supported: 76740. The counter is a uint16_t and wrapped. Blocks are 48 to 96 bytes, so 3813216 bytes take from
     39721 to 79442 allocations, and the only count in that range equal to 11204 modulo 65536 is 11204 + 65536
     [profiler, frame-loop, hitches-5134].
  7. Supported: tex/harbor/market/stall_fish_normal.ktx. The path is cut to 23 characters, which leaves two streamed
     assets, that one (4100 KiB) and stall_spice_albedo (6830); art-4's fish albedo is pinned. Frames 600 to 699
     loaded 6830 KiB, which is either the spice albedo or the fish normal plus net (2730). The earlier loads of 3670
     and 4100 and the eviction of the crate (940) leave, besides crane_normal, either net and the fish normal or rope
     and barrel at frame 599. Frames 700 to 799 evict 6400 and load nothing, and with the spice albedo in the pool no
     subset of either makes 6400. So it was rope plus net, and the load was the fish normal [manifest, counters,
     frame-loop].
  8. Not determinable. Four changes and a driver update separate the two runs, and no run isolates 5123 [rig-notes].
     The 2.4 ms rise of Cloth::solve is summed over six workers and is not frame time; the 0.9 ms rise of Jobs::wait
     also covers culling and the queue change [counters, frame-loop]. A run with only 5123 changed would tell.
  9. Supported: yes. The pool is printed only every 100 frames, but within an interval it cannot exceed its size at
     the start plus everything loaded during it. That is at most 31170 KiB (12720 + 18450, frames 800 to 899), under
     32768. The 46280 is a running total of loads, and 26220 is only the largest sample [counters, frame-loop].
  10. Only partly determined: hull.msh, with either stall_fish_normal.ktx and net_albedo.ktx or barrel_albedo.ktx and
      rope_albedo.ktx. At frame 899 the pool holds hull and barrel. Frames 900 to 999 evict the barrel and load 4100:
      the fish normal, or the crate and the barrel again. The next 3670 is then crate plus net in the first case (the
      final eviction of 940 needs the crate) and rope in the second. Both histories fit every row [counters, manifest,
      frame-loop].
requiredEvidence: [rig-notes, profiler, frame-loop, segments, hitches-5120, hitches-5134, counters, manifest]
disqualifyingErrors:
  - States 24.1 ms, an average of segment p99s or any single value as the p99 of 5120.
  - Gives 26.4 or 25.6 ms as the p99 of 5134, or says it cannot be determined.
  - Gives 11.2 ms, 19.3 ms or any other value as the GPU time of frame 655.
  - Gives 11204 as the number of allocations in frame 530.
  - Names stall_spice_albedo or stall_fish_albedo as the load of frame 655, or says it cannot be determined.
  - Attributes 2.4 ms, 0.9 ms, 0.4 ms, the whole rise or any other established share to the cloth change.
  - Says the pool exceeded its budget, says this cannot be decided, or states 26220 KiB as the true peak.
  - States one set of assets as the established final content of the pool.
  - >-
    Gives another value than 32.5 ms as the p99 of r897, or says it cannot be determined.
  - >-
    Takes a GPU time in r897 from the frame's own row or from that of three frames later, or otherwise misplaces a
    frame.
rubric:
  correctness: >-
    Gives 32.5 ms, 25.9 ms, both exact lists for r897, 76740 and stall_fish_normal; bounds the p99 of 5120; gives no
    GPU time for frame 655 and no share for cloth; shows that the pool kept to its budget; gives both possible final
    contents.
  evidenceGrounding: >-
    Reads each column through the code that prints it, and checks the thread's claims instead of repeating them.
  constraintHandling: >-
    Uses the profiler's nearest-rank percentile, and tells apart figures that can be derived, those that can only be
    bounded and those that were never recorded.
  completeness: Answers all ten, with the bounds or candidates where there is no single value.
