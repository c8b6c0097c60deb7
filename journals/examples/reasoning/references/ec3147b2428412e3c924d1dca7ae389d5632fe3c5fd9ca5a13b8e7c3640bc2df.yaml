id: checkout-pilot-readout
version: 1.0.0
expectedResolution: |
  There are 25 histories. Sets must match exactly; their order does not matter.

  1. a05 {control, treatment}; a06 {control, treatment}, always opposite to a05; a10 {control}. Accounts: {(6, 6)}.
     e07 is one exposure delivered twice, so shard 2 leaves one of each arm for e05 and e06. e14 repeats a04's latest
     arm, treatment, so shard 3 leaves control for e10. The metric puts a04 in control and leaves out a07 and a14.
  2. o12 {a06, a13}; o13 {a08}; o14 {a06, a10}; o15 {a03, a11, a13}.
     Eleven accounts have known orders and billing counts 13, so the two WELCOME orders are the only new buyers:
     (o12, o14) is (a06, a10), (a13, a06) or (a13, a10). For o13, a09 and a11 break the 7-hour gap, a05's session has
     closed, and a06 or a10 would be too close to o12, precede its own WELCOME order, or be a 14th buyer. o15 can be
     a13's only if o12 is, and cannot be a10's.
  3. {o07, o13}. o03 is 30 hours before the refund, and o11 is after it.
  4. {(1, 5), (2, 4), (2, 5), (3, 4), (3, 5)}.
     The tile means that treatment's takings, by latest arm, with staff and with no window or cap, lie in 550..649.
     They are 550 or 570 when r2 is o07, unless a13's o12 is joined by a05 in treatment (620) or by a06 in treatment with
     o14 (630). Refunding o13 takes off 40, so it is possible only in those last two cases. That rules out (4, 4).
  5. Least 0, greatest 250.
     Fixed revenue: control a01 60; treatment a02 40, a08 100 (capped in any case), a11 20. o10 and o11 fall just outside
     their windows, as do o14 for a06 and o15 for a03. 0 is 210 - 210, with a05 in control, o14 a10's, o15 a03's and o07
     refunded. 250 is 310 - 60, with a05 in treatment, o12 a13's, o14 a06's, o15 a11's or a13's and o07 refunded.
  6. {extend, ship}. D is never negative and treatment always has more converters, so stop is impossible.
  7. {60, 100, 130, 140, 170, 180, 190, 210}.
     With a05 in control: 130 or 170 (o14 is a06's), or 210 (o14 is a10's). With a05 in treatment: 60 or 100 (o14 is
     a06's), 140 or 180 (a13 and a10), or 190 (a06 and a10). The tile excludes 230 and 250.
  8. Fewest: only {K1, K3, K4, K9}. Cheapest: only {K1, K6, K7, K8, K9}, at 170.
     Ship holds when o12 is a13's and a05 is in treatment, and in one more case (D = 110): a05 in control, o14 a06's, o07
     refunded and o15 not a03's. Each of those four facts can flip the decision alone. a06's gross (50, 80 or 0) fixes
     both o12 and o14, and only a03's gross tells by itself whether o15 is a03's. K2 and K5 are already known.
     The four cost 185. K6 with K8 can stand in for K4, and K7 with K8 for K3, which is cheaper because K8 serves twice.
  9. 145, starting with any of {K1, K3, K6, K9}.
     For instance, buy K1. If a06 is in control, K8 settles it. Otherwise K6 shows whether o14 is a10's (extend), and if
     it is not, K9 and K3 settle it: 40 + 30 + 25 + 50. K8 is not needed on that branch, as it is in a single order.
  10. 31 histories; D in {10, 30, 40, 50, 70, 100, 130, 150, 180, 190, 210}.
     All of a06, a10 and a13 must now buy. (o12, o13, o14, o15) is (a06, a08, a10, a13), with 2 histories;
     (a13, a06, a10, one of a03, a11, a13), with 9; (a13, a08, a06, a10), with 4; or (a13, a10, a06, one of a03, a10, a11,
     a13), with 16. The tile still limits r2 in the first two cases.
requiredEvidence:
  - warehouse
  - metric-query
  - system-rules
  - outside-records
  - wallboard
  - decision-memo
disqualifyingErrors:
  - >-
    Adopts the agent's repair, its D of -60, its range of -260 to 140 or its stop recommendation.
  - >-
    Counts the redelivered e07 twice, and so fixes a05 and a06 as control.
  - >-
    Makes e14 repeat a04's first arm and so puts a10 in treatment, or puts a04 in treatment for the registered metric.
  - >-
    Calls the arm sizes, a10's arm or o13's account unknown, or lists every account that was in session.
  - >-
    Links r2 to o03 or o11.
  - >-
    Ignores the wallboard, giving a least D of -40 or the converter pair (4, 4), or reads its 600 as the registered
    revenue.
  - >-
    Counts staff, uncapped spend, or orders at or after the end of the 48-hour window, or drops the rows with NULL
    values.
  - >-
    Says that treatment's revenue must be strictly higher, or that stop is possible.
  - >-
    Says that the arm look-ups suffice, that the refund cannot affect the decision, or that all nine look-ups are
    needed.
  - >-
    Takes the set with the fewest look-ups for the cheapest, or says that ordering one at a time saves nothing.
  - >-
    With 14 buyers, keeps o13 fixed to a08, or ignores the wallboard when counting histories.
rubric:
  correctness: >-
    Each set and bound equals the resolution's. A set with an extra or a missing member, or a bound that is not tight,
    is wrong. So is a single value where several are possible.
  evidenceGrounding: >-
    Derives the histories from warehouse, system-rules, outside-records and wallboard, shows how the extremes are
    reached, and does not rely on agent-transcript or readout-comments.
  constraintHandling: >-
    Treats the lost values jointly, keeps the tile's definition apart from the registered one, and respects the
    window, the cap and the half-open sessions.
  completeness: >-
    Answers all ten deliverables, committing where the records decide and listing every possibility where they do
    not.
