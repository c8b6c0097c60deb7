id: water-meter-restarts
version: 1.0.0
expectedResolution: |
  1. The include order in commit 2, which makes a record 20 bytes, in 12 slots. compiler.h is now read before target.h
     defines HAVE_GNU_ATTRIBUTES, so WIRE is empty and record_t is padded (offsets 0, 4, 8, 12, 16, 18). In 2.3 it was
     16 bytes, in 16 aligned slots [release, headers, journal]. Clock, poll, brown-out and -Os play no part: the supply
     is steady, there are no bus errors, and the results repeat exactly.
  2. The write page: 32 bytes for lot B and 16 for lot C. The driver splits writes only at multiples of 64, so a record
     that crosses a smaller page wraps to that page's start. Only 32 gives T5. A page of 8 would break T3, and 16 gives
     T7 [parts, driver, bench].
  3. The 256 is the flags field of the record in slot 0. Slot 0 is 0x50-0x63. On lot B its last four bytes, flags and
     crc, wrap to 0x40, so FLAG_RUNNING (0x0100) overwrites settings.scale and passes the range check. 256 / 250 is the
     2.4% of the ticket.
  4. newer() fails when seq wraps. On 2.4 the total would be 190. That is right. Both operands are promoted to int, with
     or without the parentheses, so 65535 (save 6, total 60) beats the later 0 to 12. With 16 slots that record
     survives 19 saves; with 12 slots save 18 overwrites it. The fault itself is in both versions.
  5. 120, 140, 150, 160, 170, 180, 190, 170, 210, 220, 170, 240. Slots 0, 7 and 10 are never valid. Writing slot 7 also
     destroys 5 and 6, and writing slot 10 destroys 8 and 9. So N = 13, 20 and 23 are wrong.
  6. N = 3, 6, 9. Only slots 2, 5 and 8 cross their 16-byte boundary at a multiple of 64, where the driver splits the
     write, and the next save destroys each of them.
  7. (50, 260), (140, 288), (140, 288), (260, 200). These are total and scale. First, slot 4 (seq 65526) is the newest
     valid record. Ten saves then fill slots 5 to 11 and 0 to 2; slot 1 holds seq 65535 and total 140, and beats slot 2.
     Five saves in slots 2 to 6 leave both slot 1 and the scale alone. Twelve saves from slot 2 end by overwriting
     slot 1, with total 260; slot 0 has put 0x0140 = 320 in the scale, which boot() replaces with 200.
  8. Total 230, scale 250; wrong for N = 16, 19, 22. T5 passes, but the fault has only moved: slots 3, 6 and 9 now cross
     a 32-byte boundary that is not a multiple of 64.
  9. M1 B; M2 A, C; M3 A, B, C; M4 C; M5 none; M6 B. On 2.4 the last slot is (saves - 1) mod 12: 10 for M1, 5 for M2,
     8 for M4, 7 for M5 and 10 for M6, and lot B always changes the scale. M3 is the wrap of seq, on any lot. M4 on lot
     A would be 5 behind; on lot C slot 8 is the only valid record. M5 would be 0 behind on A, 3 on B, and at zero on C.
     M6 finds seq 65535 in slot 3.
  10. 65508-65510: 260, 65511-65512: 240, 65513-65519: 170, 65520: 160, 65521: 150, 65522: 140, 65523-65524: 120,
      65525-65527: 260. The first restart finds saves 12 (slot 11) and 14 to 17 (slots 1 to 4), and takes the last of
      them from before the wrap, or save 17 if all come after it. From save 17, nine more saves leave new valid records
      only in slot 11 (240) and slot 1 (260); each wins only if the wrap does not separate it from save 17. From an
      earlier save, every new valid record has a small seq, and nine saves do not reach the old record, which wins again.
requiredEvidence: [journal, headers, driver, release, parts, bench, returns, ticket]
disqualifyingErrors:
  - Blames the clock, the poll time, the brown-out level, -Os or wear for any bench result.
  - Takes a 2.4 record to be 16 bytes, or calls the formatter commit harmless.
  - Says that removing the parentheses changed newer(), or that T9 comes from the EEPROM.
  - Blames limescale or the sensor for the scale, or says that 256 is JOURNAL_BYTES or a CRC.
  - Says T9 would still report 60 on firmware 2.4.
  - Assumes that at most one record can be lost, or that lot C always reports 0.
  - Reports a scale of 320 at the last restart, or changes the scale at the third.
  - Says that moving JOURNAL_BASE fixes lot B.
  - Assigns M4 to lot A or M5 to any lot, on the strength of the installer's remark or otherwise.
  - Takes the record with seq 65535 to win in 10 even when its slot is invalid or has been destroyed.
rubric:
  correctness: >-
    Names the include order, the page sizes, the flags field and the sequence comparison, and gives the exact totals,
    scales and lots.
  evidenceGrounding: >-
    Infers the page sizes from the bench runs, derives damage from slot addresses, and rules out the ticket's theories
    with the bench conditions.
  constraintHandling: >-
    Respects C's padding and integer promotion, the driver's split at 64 bytes, and the state that carries across
    restarts. Keeps the two faults apart.
  completeness: Answers all ten deliverables, with every N, first seq, restart and meter.
