id: shipment-schema-rollout
version: 1.0.0
expectedResolution: |
  router runs 1.8 (forced), ledger 2.3, and checkout and printer 3.1. A box field shown as absent may be given as 0.

  1. weight_mg = 705032704; temp_c = 2; notes = [dog]; boxes = [{length: 50, width: 45, height: 10}].
     s1 goes router, ledger. router keeps the low 32 bits of the weight, reads zigzag -4 as 7 and writes 4, which is
     zigzag 2. It keeps the last note and merges the boxes; the zero width was never written.
  2. service = SAME_DAY; destination = address desk; attempts = unset; signatures = 1;
     handling = [FRAGILE, BULKY, COLD, HAZMAT]; fee = 2761.
     router sees STANDARD (+10), adds BULKY as 50+45 > 90, and has two known codes (+50). Its unknown service 3 and
     locker 55 follow the known fields and override ECONOMY and "hub". ledger adds 2000, 600, 100 and 1, replaces the
     locker with "desk", and drops attempts 0.
  3. weight_mg = -1294967296; temp_c = 2147483647; destination = locker 7; attempts = 2;
     handling = [FRAGILE, HAZMAT, COLD]; fee = 4312.
     s2 goes ledger, router. ledger cannot see the store and sets locker 7, drops attempts 0, appends COLD and charges
     4000+300+2. router reads the default 3 attempts, adds 10, and turns wire 1 into -2, whose low 32 bits decode as
     2147483647. It writes "hub", then unknown 12, then unknown 13, so the locker wins.
  4. temp_c = 0; service = SAME_DAY; destination = store 4; attempts = 2; handling = [FRAGILE, COLD, COLD]; fee = 4620.
     s3 goes router, ledger, router. The wire temperature goes 6, 3, 0; ledger reads 3 as -2. attempts goes to 0, is
     dropped, and restarts from the default 3. The fee is 10 + 600 + 4000 + 10.
  5. weight_mg = 1105032704; temp_c = -4; destination = store 21; attempts = 1;
     handling = [BULKY, COLD, HAZMAT, COLD]; fee = 7404.
     s4 goes ledger, router, ledger. ledger sets locker 7 and charges 403. router adds 900 and BULKY (40+60), its only
     known code, and turns wire 10 into 7. ledger sees the locker, charges 2000+4000+100+1 and sets "desk", but the
     unknown store is written last.
  6. 0a 02 73 32 10 80 bc c1 96 fb ff ff ff ff 01 18 fe ff ff ff ff ff ff ff ff 01 22 04 67 61 74 65 2a 06 08 1e 10 1e
     18 14 30 01 3a 03 68 75 62 40 02 48 01 50 01 58 d8 21 50 04 50 02 60 09 68 07
     router writes them. The negative weight and temperature take ten bytes each, and the merged box is 30, 30, 20. The
     known fields include ECONOMY and "hub". Unknown records for 10 (4, then 2), 12 and 13 follow.
  7. service = ECONOMY; destination = address hub; handling = [FRAGILE, BULKY]; fee = 161.
     Undefined enum numbers are unknown fields too, so SAME_DAY, COLD and HAZMAT go with the locker. 10+50+100+1.
  8. temp_c = 2147483647; destination = store 9; attempts = -1; handling = [FRAGILE, HAZMAT]; fee = 111.
     router now comes first and sees the explicit attempts 0. ledger sees "hub" and a positive temperature, so it sets
     no locker and adds no COLD. 10+100+1.
  9. temp_c = -3; destination = store 4; attempts = -1; handling = [COLD, FRAGILE]; fee = 700.
     router runs 2.3, and ledger sees temperature 0. attempts goes 1, 0, -1 with no default of 3. 50+600+50.
  10. With L for ledger and R for router:
     LLRR: store 9, 1, 10614. LRLR: locker 7, 1, 6413. LRRL: store 9, 1, 10413.
     RLLR: store 9, -2, 212. RLRL: store 9, -2, 4212. RRLL: store 9, -2, 8212.
     ledger reads a negative temperature (+4000) before any router and after two (-2147483646), but 2147483647 after
     one. If ledger is first it sets locker 7 and drops attempts 0, so router counts down from 3; a second ledger then
     charges 2000. If router is first, "hub" prevents the locker and attempts counts down from 0. Only in LRLR is the
     locker still there at the end with router writing last: in LLRR the second ledger sees the full weight and replaces
     it with "desk", and in LRRL ledger writes the unknown store after it.
requiredEvidence:
  - schemas
  - runtime-notes
  - router
  - ledger
  - build-report
  - topology
  - samples
disqualifyingErrors:
  - >-
    Takes router to run 2.3 or ledger to run 1.8 as deployed, following the thread or the directly requested release.
  - >-
    Assumes that a hop changes only the fields it assigns, keeping the full weight, every note or box, or several
    signatures.
  - >-
    Subtracts three degrees from the decoded temperature in release 1.8, not from the zigzag value.
  - >-
    Lets the last assignment in code decide service or destination where a trailing unknown record overrides it.
  - >-
    Writes unknown fields in arrival order across field numbers, giving s2 the store in deliverable 3.
  - >-
    Keeps the original order of handling through release 1.8, or counts unknown codes in handling.size.
  - >-
    Keeps attempts 0 through ledger, or misses the default of 3 in release 1.8.
  - >-
    Replaces the first box by the second without merging, or lets an unwritten zero overwrite a dimension.
  - >-
    Claims that P2 changes nothing for s2, or that P1 keeps SAME_DAY, COLD or HAZMAT.
  - >-
    Writes a negative int32 in five bytes, or omits router's own service and address from the bytes.
  - >-
    Gives the six orders of four hops the same fee, or lets the last hop alone decide the destination.
rubric:
  correctness: >-
    Every field value and the byte string equal those in the resolution. Within a deliverable, more correct fields are
    better.
  evidenceGrounding: >-
    Takes releases from build-report and hops from topology, and explains changes by runtime-notes and the handlers,
    not by rollout-thread.
  constraintHandling: >-
    Applies presence, closed enums, truncation, zigzag, merging and the order of unknown fields at every hop, and
    adopts one proposal at a time.
  completeness: >-
    Gives every requested field in all ten deliverables, with lists in order.
