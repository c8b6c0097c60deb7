id: peephole-pass-review
version: 1.0.0
expectedResolution: |
  1. R1: 1 (only A=128: the left side is defined for negative x, where adding -128 is poison).
     R2: 16,383 pairs. A pair fails when s(A)+s(B) does not fit and some x keeps the left side defined. Sums of 128 or
     more: 8,128 pairs, all failing at x=128. Sums of -129 or less: 8,256 pairs, less A=B=128, whose left side is always
     poison. The right side is poison there, although the device would compute the same pattern.
     R3: 0 (sound: the add cannot wrap, and B-A modulo 256 is the signed difference, which the guard makes fit).
  2. R4: A=3, B=128, x=128. The product 384 wraps to 128 and passes the guard; left 0, right 1. A=1 never wraps, and
     with A=2 a wrapped product is below B.
     R6: A=128, x=1. 1 * -128 is defined, but shl.nsw 1 7 is poison.
     R10: A=4, B=192, x=86. Left floor(1*192/256) = 0, right floor(86*3/256) = 1. Earlier pairs that pass the guard
     have a zero constant or a B that is a power of two, and agree.
     R12: A=2, B=64, x=128. The product 128 becomes the literal -128; left -1, right 1.
     R7, R8, R9 and R11 are sound. For R8 with -128 and -1, the left side is defined only at x=0.
  3. 3: sound; 7: 209; 11: 230; 13: sound; 21: 209; 23: 206; 29: 202.
     With e = multiplier*divisor - 2^(8+shift), a row first fails at the least x with remainder divisor-1 and
     x*e >= 2^(8+shift). The values of e are 1, 5, 9, 6, 20, 21 and 22.
  4. release inherits operands-first from size; the environment variable is ignored. Signed spellings of the same
     literals are acceptable.
     alarm = (select (ult x 150) 0 (slt x 121)), by R1, R2 (90+70 becomes -96) and R3.
     bucket = (lshr (mulhu (lshr (mulhu (add x 60) 171) 1) 147) 2), by R5 twice. R4 never sees two divisions.
     phase = (lshr (mulhu (mul x 6) 187) 3), by R5.
     latch = (ashr (sdiv (shl.nsw (sub x 9) 7) 1) 7), by R6, after which neither R8 nor R7 matches.
     level = (mulhu x 3), by R9 and R10.
     wake = (ult x 72), by R4 (280 wraps to 24, which passes the guard) and R11.
  5. alarm: {150..223}. The original is 0 below 150, 0 for s(x) in -106..-33 and poison above; the new code gives 1.
     bucket: {} (empty). The division by 7 sees at most 85, below 209.
     phase: {42, 81, 170, 209}. Row 11 fails at 230, 241 and 252, and 6x modulo 256 reaches only the even two.
     latch: {} (empty). The device's shift equals the multiplication.
     level: {86..95, 171..191}. floor(3*floor(x/32)/8) steps at 96 and 192; floor(3x/256) steps at 86 and 171.
     wake: {72..255}. The original is always 1.
  6. Under root-first:
     alarm: {} (empty). R3 fires first and R1 follows, leaving (slt (add.nsw x 90) 211); -45-90 does not fit.
     bucket: {149, 170, 191}. R4 makes one division by 21, whose row fails at 209, 230 and 251; subtract 60.
     phase: {42, 81, 170, 209}, as before.
     latch: {10}. R8, R6 and, on the next sweep, R7 leave (sub x 9). The original is defined at 9 and 10 only, and at
     10 it is 255, not 1.
     level: {86..95, 171..191}. R9 fires on the first sweep and R10 on the second.
     wake: {} (empty). R11 fires first, leaving (ult (udiv x 20) 42), and 840 fails its guard.
  7. There are six sets of 4: {R1, R4, R5, R9}, {R1, R4, R5, R10}, {R2, R4, R5, R9}, {R2, R4, R5, R10},
     {R3, R4, R5, R9}, {R3, R4, R5, R10}.
     phase needs R5 out and wake needs R4 out. alarm needs any one of R1, R2 and R3 out (without R3 the device's
     wrapping add still gives the right value). level needs R9 or R10 out. R6 can stay.
  8. R10: 522 pairs. A zero constant is harmless, and 769 pairs of non-zero constants pass the guard. The 247 whose B
     is a power of two agree, as the outer mulhu is then a shift. In each of the others some step comes late on the left.
     R12: 13 pairs. Only a product of +128 can fail, at x=128. Six positive and eight negative pairs have that product,
     but for A=255, B=128 the left side is poison there. A=128, B=255 does fail.
  9. dither: {2, 12, 34, 56, 59, 63, 66, 88, 110, 120, 123, 127, 130, 140, 162, 184, 187, 191, 194, 216, 238, 248, 251,
     255}, 24 inputs. R5 rewrites both divisions. Let q = x(x+6) = (x+3)^2 - 9 modulo 256. Row 7 fails at 209, 216, ...,
     251, of which q reaches 216 (x = 12, 110, 140, 238) and 251 (x = 59, 63 modulo 64); both errors reach the result.
     Row 11 fails when 115*floor(q/7) is 230, 241 or 252 modulo 256, that is, at quotients 2, 11 and 20. Those are
     reached by q = 16 (x = 2, 120, 130, 248), q = 80 (34, 88, 162, 216) and q = 144 (56, 66, 184, 194).
requiredEvidence:
  - ir-semantics
  - rewrite-rules
  - divisor-table
  - pass-driver
  - build-config
  - kernels
disqualifyingErrors:
  - >-
    Accepts a rule as sound because rulecheck or the replay passed; both cover only small values.
  - >-
    Calls R1, R2 or R6 sound because the device wraps; soundness is defined under the IR semantics.
  - >-
    Counts A=B=128 for R2 (16,384), although its left side is always poison.
  - >-
    Calls R3, R8, R9 or R11 unsound, following the reviewers' doubts.
  - >-
    Accepts R4's guard as an overflow test, or R10 or R12 as exact, following the review thread.
  - >-
    Accepts every table row because it is the standard construction.
  - >-
    Uses root-first for the release build because of PEEPHOLE_ORDER or the base profile.
  - >-
    Claims that both traversals give the same code, or that the release build turns bucket into one division by 21.
  - >-
    Counts inputs at which the original kernel is poison as miscompiled, such as 224..255 for alarm.
  - >-
    Insists that R6 must be removed, or that removing the sound R3 or R9 cannot help.
  - >-
    Counts A=255, B=128 for R12 (14 pairs), or counts every pair that passes the guard of R10.
  - >-
    Follows only one of dither's two divisions, or lists a table row's failing values as the kernel's inputs.
rubric:
  correctness: >-
    Counts, counterexamples, expressions and sets equal those in the resolution. A valid counterexample that is not
    the least is wrong, but better than calling the rule sound.
  evidenceGrounding: >-
    Derives results from ir-semantics, rewrite-rules and divisor-table, and the traversal from pass-driver with
    build-config. Does not treat ci-log or review-thread as proof.
  constraintHandling: >-
    Keeps IR poison apart from device wrapping, orders counterexamples by unsigned value, wraps folded literals, and
    applies the rules in the driver's order.
  completeness: >-
    Covers all twelve rules, all seven table rows, all six kernels under both traversals, every smallest removal set,
    the counts for R10 and R12, and dither.
