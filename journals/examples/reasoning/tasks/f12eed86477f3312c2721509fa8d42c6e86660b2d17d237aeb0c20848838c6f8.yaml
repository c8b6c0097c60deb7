id: peephole-pass-review
version: 1.0.0
category: reasoning
cluster: formal-counterexample
difficulty: expert
title: Release review of a peephole pass for an 8-bit sensor core
summary: >-
  A compiler for an 8-bit sensor core is about to ship a rule-driven peephole pass. Review its rewrite rules against
  the IR semantics, and work out what the pass does to six firmware kernels.
prompt: |
  You are signing off the peephole pass. Write every 8-bit value as an unsigned number, 0 to 255. "Sound" and "least
  counterexample" are defined in [ir-semantics]; "miscompiled input" is defined in [pass-driver].

  1. For each of R1, R2 and R3: how many assignments of the rule's constants (A, or the ordered pair A, B) have at
     least one counterexample? Answer 0 for a sound rule.
  2. For each of R4 and R6 to R12: say that it is sound, or give its least counterexample.
  3. For R5: for each row of [divisor-table], say that it is sound, or give the least x that is a counterexample.
  4. Give the expression that the release build produces for each of the six kernels.
  5. For each kernel, give the exact set of miscompiled inputs in the release build (it may be empty).
  6. Suppose the release build used the other traversal in [pass-driver], with nothing else changed. For each kernel,
     give the exact set of miscompiled inputs.
  7. With the release traversal, what is the smallest set of rules whose removal leaves all six kernels with no
     miscompiled input? If several sets of that size work, list them all.
  8. For each of R10 and R12: how many ordered pairs A, B have at least one counterexample?
  9. A seventh kernel is planned for the next release:
     dither = (udiv (mul (udiv (mul x (add x 6)) 7) 115) 11)
     Give the exact set of its miscompiled inputs under today's release build.
artifacts:
  - id: ir-semantics
    type: spec
    label: docs/ir.md
    content: |
      Values
        Every value is an 8-bit pattern or poison. u(v) reads a pattern as 0..255, s(v) reads it as two's complement,
        -128..127. A literal stands for its value modulo 256, so -90 and 166 are the same constant. Inputs are never poison.

      Operations, written (op a b)
        add, sub, mul   the exact result modulo 256
        shl             a * 2^u(b) modulo 256; poison if u(b) >= 8
        lshr            floor(u(a) / 2^u(b)); poison if u(b) >= 8
        ashr            floor(s(a) / 2^u(b)); poison if u(b) >= 8
        mulhu           floor(u(a) * u(b) / 256)
        udiv            floor(u(a) / u(b)); poison if b is 0
        sdiv            s(a) / s(b) rounded toward zero; poison if b is 0 or the quotient is outside -128..127
        slt             1 if s(a) < s(b), else 0
        ult             1 if u(a) < u(b), else 0
        An operation with a poison operand yields poison, except for select:
        (select c a b)  poison if c is poison; otherwise a if c is not 0, and b if c is 0. The arm that is not chosen may
                        be poison without affecting the result.

      The .nsw flag
        add.nsw, sub.nsw, mul.nsw   poison if s(a) + s(b), s(a) - s(b) or s(a) * s(b) is outside -128..127
        shl.nsw                     poison if u(b) >= 8, or if s(a) * 2^u(b) is outside -128..127
        Otherwise they give the same result as the operation without the flag.

      Soundness
        A counterexample to a rule is an assignment of patterns to its constants and to x such that the guard holds, the
        left side is not poison, and the right side is either poison or a different pattern. A rule is sound if it has no
        counterexample. Counterexamples are ordered by u(A), then u(B), then u(x), skipping names that the rule lacks; the
        least counterexample is the first in that order.

      On the device
        The core has no notion of poison. The back end ignores .nsw and emits the plain wrapping instruction. It performs
        no optimisation of its own.
  - id: rewrite-rules
    type: config
    label: opt/peephole.yaml
    content: |
      # x matches any expression. A and B match literals only; a name used twice must match the same literal.
      # An operation matches only with exactly the flag written: (mul ...) and (mul.nsw ...) are different operations.
      # Guards and [...] are Python expressions over unbounded integers, in which a bare A or B means u(A) or u(B).
      # The value of [...] becomes a literal, modulo 256. fits(n) means -128 <= n <= 127.
      R1:
        from: (sub.nsw x A)
        to: (add.nsw x [0-A])
        guard: "True"
      R2:
        from: (add.nsw (add.nsw x A) B)
        to: (add.nsw x [A+B])
        guard: "True"
      R3:
        from: (slt (add.nsw x A) B)
        to: (slt x [B-A])
        guard: fits(s(B) - s(A))
      R4:
        from: (udiv (udiv x A) B)
        to: (udiv x [A*B])
        guard: A != 0 and B != 0 and (A * B) % 256 >= max(A, B)
      R5:
        from: (udiv x A)
        to: (lshr (mulhu x [MULTIPLIER[A]]) [SHIFT[A]])
        guard: A in MULTIPLIER
      R6:
        from: (mul.nsw x A)
        to: (shl.nsw x [A.bit_length()-1])
        guard: A != 0 and (A & (A - 1)) == 0
      R7:
        from: (ashr (shl.nsw x A) A)
        to: x
        guard: A < 8
      R8:
        from: (sdiv (mul.nsw x A) B)
        to: (mul.nsw x [s(A)//s(B)])
        guard: B != 0 and s(A) % s(B) == 0
      R9:
        from: (lshr (mulhu x A) B)
        to: (mulhu x [A>>B])
        guard: B < 8 and A % 2**B == 0
      R10:
        from: (mulhu (mulhu x A) B)
        to: (mulhu x [A*B//256])
        guard: (A * B) % 256 == 0
      R11:
        from: (ult (udiv x A) B)
        to: (ult x [A*B])
        guard: A != 0 and A * B < 256
      R12:
        from: (sdiv (sdiv x A) B)
        to: (sdiv x [s(A)*s(B)])
        guard: A != 0 and B != 0 and abs(s(A) * s(B)) <= 128
  - id: divisor-table
    type: table
    label: opt/divisors.tsv, the source of MULTIPLIER and SHIFT
    content: |
      divisor  multiplier  shift
      3        171         1
      7        147         2
      11       187         3
      13       158         3
      21       196         4
      23       179         4
      29       142         4
  - id: pass-driver
    type: spec
    label: docs/peephole-driver.md
    content: |
      Kernels are expression trees. Nothing is shared between subtrees, and no other pass runs, not even constant folding.

      rewrite(node)
        Try the enabled rules in numeric order against the node itself. Apply the first whose left side matches and whose
        guard holds, and start again from the first rule on the replacement. Stop when no rule applies to the node itself.
        rewrite never descends into operands.

      Traversals
        operands-first   visit(node): visit each operand, left to right, and then rewrite(node).
        root-first       visit(node): rewrite(node), and then visit each operand of the result, left to right.
        A sweep is one visit of the kernel's root. Sweeps repeat until one changes nothing.

      Selecting a traversal
        The driver reads peephole.order from the active profile in build.toml. A profile takes each key that it does not
        set from the profile named by its "inherits" key, and so on up the chain. If no profile in the chain sets the key,
        the order is root-first. The environment is not consulted: PEEPHOLE_ORDER was retired in toolchain 4.0.

      Enabled rules
        The driver reads peephole.rules in the same way. The nearest list in the chain is used whole; lists are not merged.
        A rule that is not listed is never tried, and the others keep their relative order. An operation that no rule
        rewrites is still compiled correctly: the back end has a library routine for every operation in the IR.

      rulecheck
        For each enabled rule, rulecheck tries every assignment of the constants in the --constants range that satisfies
        the guard, with every x in the --inputs range. --skip-poison-left drops the cases in which the left side is poison.
        --evaluate device compares the two sides as the core would run them; --evaluate ir compares them under the IR
        semantics. A rule is reported as "pass" when no tried case differs. Reports from rulecheck gate the pipeline, but
        they do not change which rules the driver applies.

      Miscompiled inputs
        An input x is miscompiled if the original kernel, under the IR semantics, is not poison at x, and the optimised
        kernel, run on the device, returns a different pattern at x.
  - id: build-config
    type: config
    label: build.toml
    content: |
      toolchain = "4.2"

      [profile.base]
      peephole.order = "root-first"
      peephole.rules = ["R1", "R3", "R5"]

      [profile.size]
      inherits = "base"
      peephole.order = "operands-first"

      [profile.bench]
      inherits = "base"
      peephole.rules = ["R1", "R2", "R3", "R4", "R5", "R6", "R7", "R8", "R9", "R10", "R11", "R12"]

      [profile.release]
      inherits = "size"
      peephole.rules = ["R1", "R2", "R3", "R4", "R5", "R6", "R7", "R8", "R9", "R10", "R11", "R12"]
  - id: kernels
    type: code
    label: firmware/kernels.ir
    content: |
      ; Each kernel takes one input, x, which may be any of the 256 patterns.
      ; Callers promise nothing about x, and they use all eight bits of the result.
      alarm  = (select (ult x 150) 0 (slt (add.nsw (sub.nsw x -90) 70) 25))
      bucket = (udiv (udiv (add x 60) 3) 7)
      phase  = (udiv (mul x 6) 11)
      latch  = (ashr (sdiv (mul.nsw (sub x 9) -128) 1) 7)
      level  = (mulhu (lshr (mulhu x 16) 1) 96)
      wake   = (ult (udiv (udiv x 20) 14) 3)
  - id: ci-log
    type: log
    label: Release pipeline, run 2291
    content: |
      [env]    toolchain 4.2  PEEPHOLE_ORDER=root-first  TARGET=sensor8
      [build]  profile=release  6 kernels  ok
      [rules]  rulecheck --constants 1..15 --inputs 0..127 --evaluate device --skip-poison-left
      [rules]  R1 pass   R2 pass   R3 pass   R4 pass
      [rules]  R5 pass   R6 pass   R7 pass   R8 pass
      [rules]  R9 pass   R10 pass  R11 pass  R12 pass
      [rules]  12 of 12 rules verified
      [replay] recorded bench capture, inputs 16..40, original against optimised
      [replay] alarm same   bucket same   phase same   latch same   level same   wake same
      [size]   text 412 bytes -> 268 bytes
      [gate]   all checks passed
  - id: review-thread
    type: note
    label: Review of the release candidate
    content: |
      reviewer-1: rulecheck is green on all twelve. R1 and R2 are identities modulo 256, and the core wraps, so I cannot see
        what there is to prove about them.
      reviewer-2: I am uneasy about R3. Moving a constant across a comparison is the textbook way to go wrong, and the
        bracket subtracts unsigned values. If alarm ever misbehaves I would look there first.
      author: R4's guard is the usual overflow test: a product that has wrapped comes out smaller than one of its factors.
        Every multiplier in the table is ceil(2^(8+shift) / divisor), which is the standard construction.
      reviewer-2: What about R8 with -128 and -1? The quotient in the bracket is 128, and that wraps.
      reviewer-1: R6 is in every compiler I have worked on. As for the traversal, the driver runs to a fixed point, so the
        order can only change how long it takes. bucket ends up as one division by 21 either way.
      reviewer-2: R9 to R12 are new since the last candidate. R9 throws away the low bits of a multiplier, and it can see
        the output of R5, so it could undo the rounding that the table depends on. Should we leave it out?
      author: R9 and R10 are the same idea. mulhu by A scales by A/256, and each guard insists that the combined scale is
        exactly representable, so either both are right or both are wrong. level is the kernel that needs them.
      reviewer-1: R11 looks off by one to me. The division rounds down, so I would have expected A*B+A-1 on the right.
        R12 I am happy with: truncating divisions compose, and the magnitude of an 8-bit value can be as large as 128.
      reviewer-2: If something does turn up in the field, we can take rules out of the release list without a new
        toolchain. Each rule that we drop costs flash, so I would want the shortest list that makes the six kernels
        right. R7 at least looks safe to keep.
      author: The job exports PEEPHOLE_ORDER, so release and bench produce the same code. The replay shows no difference on
        any kernel. I propose we ship.
