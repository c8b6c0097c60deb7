id: slot-pool-review
version: 1.0.0
expectedResolution: |
  1. Stamp 3; free list [3, 5, 1, 2]; the writer holds 4. The self-test empties the list, and pack returns 0 for an
     empty list, so the stamp restarts there. After that come three giveTwo calls (6) and five takes (5): 11 modulo 8.
     The reader therefore sees stamp 3, top 3, below 5.
  2. In edge, 6 calls: take(); take(); giveTwo(3, 4); take(); take(); giveTwo(4, 3).
     The hold limit is 3. take adds 1, give 0 and giveTwo 2, so four takes and two giveTwo calls add 8. Five calls
     would need three giveTwo calls with two takes, and the writer has too few slots for that. The list ends [3, 4, 1, 2].
  3. The reader's take() returns 3; free list [5, 1, 2]; the writer holds 5; slot 4 is lost. Slot 5 is both held and free.
  4. In lab, 7 calls: take(); give(3); take(); giveTwo(3, 4); take(); take(); giveTwo(4, 3).
     The limit is 2 (batch 1, default spare 1), so 3 can only end on top of 4, with the writer holding nothing.
     In core, 6 calls: take(); take(); take(); take(); giveTwo(3, 1); take().
     The limit is 5, so the writer can empty the list, which resets the stamp to 0; 2 + 1 brings it back to 3.
  5. A: lab none, edge none, core 11. Start-up now leaves stamp 11. Only core can empty the list (4 takes), and it then
     needs 7 calls to climb to 11: four giveTwo calls and three takes.
     B: lab none, edge 6, core 6. Every slot moved now adds 1. In lab the writer must end holding one slot fewer than
     it began with, so the advance is odd and never a multiple of 8. The schedule of deliverable 2 still works elsewhere.
     C: lab 7, edge 6, core 6. The three-bit stamp still wraps.
     D: lab 7, edge 6, core 6. The reader is suspended after the new check.
  6. A+B 14, A+C none, A+D 11, B+C 6, B+D 6, C+D 6.
     Only A with C removes both the wrap and the reset. Under A+B start-up leaves stamp 14; after 4 takes to empty the
     list, 10 calls climb back (for instance one give, four giveTwo calls and five takes).
  7. 5 routines; 28 sequences. heartbeat and rotate add 1 and compress adds 4. compress twice restores both head and
     next[3] = 5, so that commit is not stale. Otherwise 8 needs one compress and four others. rotate swaps current with
     the top, and compress swaps it with the second slot, so the number of rotates must be even both before and after
     the compress: 8 + 4 + 4 + 4 + 8 over its five positions.
  8. inUse 0: peak [0, 1, 2, 3]; inUse 1: peak [1, 2, 3]; inUse 2: peak [2, 3, 4]; inUse 3: peak [3, 4];
     inUse 4: peak [4]. These 13 pairs are all. A delayed set can erase several updates of the other thread, ups or
     downs, and peak.set stores a fresh and possibly lower reading of inUse, possibly late.
  9. lab 14, edge 10, core 30. Write T for take, g for give and G for giveTwo.
     lab (7 calls): TgTGTTG 4, TGTTgTG 4, TGTTGTg 2, TGTgTTG 2, gTTGTTG 2.
     edge (6 calls): TTGTTG 6, TTGTGT 2, TGTTTG 2. TGTTGT always leaves 5 under 3.
     core (6 calls): those ten, TTTGTG 12 and TTTGGT 4 by wrapping, and TTTTGT 4 by the reset. TTTTGG fails, because
     the reset leaves it at stamp 4.
  10. 672 sequences. With k compress calls the stamp advances by 10 + 3k, so k is 2 or 10, and ten of them restore the
     list. For k = 2, the eight other routines fall into three runs, before, between and after. The list must end with 3
     on 4, which needs an odd number of rotates in each run; no other choice of parities gives that order.
     Each run must then be non-empty (21 ways), and half of its fillings have odd parity: 21 * 2^5.
requiredEvidence:
  - slot-pool
  - writer
  - gauge
  - schedule-model
  - start-up
  - deployments
  - patches
disqualifyingErrors:
  - >-
    Misses the reset of the stamp on an empty list, and so gives stamp 5 after start-up or calls patch C cosmetic.
  - >-
    Accepts the author's sixteen calls, ignoring that giveTwo advances the stamp by 2.
  - >-
    Concludes from the stress job that lab has no stale-commit schedule in the unpatched code.
  - >-
    Uses the commented-out edge.writer.spare line, or reader.batch, for a hold limit.
  - >-
    Says that patch A alone protects core, or keeps the start-up stamp at 3 under patch A.
  - >-
    Says that patch B lengthens the shortest schedule in edge or core.
  - >-
    Says that patch D removes or lengthens any stale-commit schedule.
  - >-
    Counts compress twice as a stale commit, or says that the Writer routines cannot produce one.
  - >-
    Says that inUse ends at 2, or within one of 2, or that peak never decreases.
  - >-
    Counts schedules that restore head but leave 5 under 3, or omits those of core that pass through the empty list.
  - >-
    Counts every sequence of 10 routines that restores the stamp, whatever it does to the top two slots.
rubric:
  correctness: >-
    States, lengths, schedules, counts and the outcome pairs equal those in the resolution. A valid shortest
    schedule that is not the first in call order earns partial credit.
  evidenceGrounding: >-
    Traces slot-pool through start-up, takes hold limits from deployments, and supports each "none" with an argument,
    not with review-thread's claims.
  constraintHandling: >-
    Respects hold limits, the argument order of giveTwo, the reader's suspension point and the call order, and replays
    start-up under each patch.
  completeness: >-
    Gives all three schedules, all twelve single-patch lengths, all six pairs, both routine counts, every
    gauge outcome, and the three counts of shortest schedules.
