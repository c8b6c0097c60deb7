id: origin-cutover-review
version: 1.0.0
expectedResolution: |
  Ranges include both ends. In true time, probe-b saw resolver-cdn at 09:05, the shield at 09:50 and ns2 at 10:24.

  1. {10:21 to 10:24}.
     The ns2 probes put a poll in 09:29..09:34. The next comes before 10:02, so the switch is 50 minutes later, in
     10:19..10:24. resolver-office fetched at 09:30. Either it got TTL 5, and its old answer at 10:22 was fetched from ns2
     at 10:20; or it got serial 41 from ns2, so that the poll was at 09:31 or later. Both exclude 10:19 and 10:20.
  2. resolver-office {10:22, 10:24, 10:27}; forwarder-branch {10:26, 10:32, 10:35}.
     With TTL 5 at 09:30 it fetches at 10:20 (old) and 10:25 (new): 10:24. With serial 41, capped at 48, it fetches at
     10:18 (old) and 10:23, which is new (10:22) or, if ns2 switches at 10:24, may be old (10:27).
     The forwarder also fetches at 09:30. In the first case it then fetches every 9 minutes, getting the old address at
     10:24: 10:32. Otherwise it fetches at 10:18 (old) and at 10:27, which is new (10:26) or still old (10:35).
  3. {10:09, 10:33}.
     Its copy expires at 09:34, by when both servers have TTL 5, so it fetches every 12 minutes: 09:46, 09:58, 10:10,
     10:22, 10:34. The new origin's count shows that the 10:10 fetch was new. The 10:22 fetch can return to the old
     address, if it asks ns2 and ns2 switches at 10:23 or 10:24.
  4. Purge: {10:11, 10:14}.
     The queue runs at 10:08, 10:11, 10:14 and 10:17. The shield fetched at 09:47 and 10:01, and is next due at 10:15. A
     purge at 10:08 gives the new origin no request by 10:19, and one at 10:17 gives it two or none.
     Last fetch from the old origin: {10:01, 10:25, 10:28}.
     The fetch at the purge is new. The next, 14 minutes on, is old exactly if resolver-cdn went back at 10:22.
  5. {10:17 to 10:26, 10:42 to 11:00}.
     At 10:07 edge-east refills with v1, for its floor of 10 minutes. At 10:17 it gets v2, until 10:26 (purge at 10:11,
     floor) or 10:27 (purge at 10:14). It may then hold v1 in 10:27..10:38 or 10:28..10:41.
  6. 10:55. The shield can hold v1 until 10:41. edge-west fetches it then and serves it until 10:50. The app downloads it
     at 10:50 and shows it for six minutes.
  7. 10:40, from the importer. resolver-partner can get serial 41, with TTL 60, from ns2 as late as 09:33, and answer
     with it until 10:32. The importer keeps the address until 10:34, and a connection opened then lasts until 10:40.
     The shield's last request is at 10:28 at the latest.
  8. {10:20 to 10:21, 10:34 to 10:45}.
     resolver-cdn is certainly new in 10:10..10:21 and from 10:34, and may be old in between. A purge at 10:20 or 10:21
     fetches v2 and puts the next fetch at 10:34 or 10:35. A purge in 10:22..10:33 may fetch v1.
  9. 11 sets: {10:07 to 10:16}, {10:07 to 10:26}, {10:07 to 10:27}, {10:07 to 10:30}, {10:07 to 10:36}, {10:07 to 10:38},
     {10:07 to 10:41}, {10:07 to 10:44}, {10:07 to 10:16, 10:27 to 10:38}, {10:07 to 10:16, 10:28 to 10:41} and
     {10:07 to 10:16, 10:31 to 10:44}.
     All four queue runs are now possible, and resolver-cdn's fetches at 10:10 and 10:22 can each be old or new. After
     10:07..10:16 the edge holds two copies that may be v1: 10:17..10:26 and 10:27..10:36 for a purge at 10:08;
     10:17..10:26 and 10:27..10:38 for 10:11; 10:17..10:27 and 10:28..10:41 for 10:14; 10:17..10:30 and 10:31..10:44 for
     10:17. After a purge at 10:08 the first of the two is always v1, as resolver-cdn still holds its answer of 09:58.
  10. resolver-office 43, resolver-cdn 48, resolver-partner 55, forwarder-branch 35.
     ns2 can serve a superseded zone through the 23rd minute after its replacement is published (a poll one minute
     before, and the next 24 minutes after). A lead is therefore sufficient when L+23+long-1 <= C+23+short-1, where long
     and short are the resolver's lifetimes for TTL 60 and TTL 5: 48-5, 60-12 and 60-5.
     With TTL 5 throughout, the forwarder can fetch the office's old answer at C+27 and keep it through C+35. Its floor
     does not extend the office's 48-minute copy, which it fetches early and which ends by L+70. L+70 <= C+35 gives 35.
requiredEvidence:
  - runbook-draft
  - dns-rules
  - cdn-rules
  - settings
  - change-log
  - probe-log
  - origin-records
disqualifyingErrors:
  - >-
    Takes probe-b's stamps as true time, or says that ns2 switches at 10:27.
  - >-
    Assumes that every resolver has the new address by 10:07, from the lowered TTL or the propagation checker.
  - >-
    Dismisses the 10:22 office probe, and so keeps 10:19 or 10:20 for ns2's switch.
  - >-
    Assumes that a resolver, the shield or an edge cannot return to the old value after seeing the new one.
  - >-
    Says that the edges serve v2 from 10:07, or accepts the agent's summary.
  - >-
    Ignores the queue's interval or the new origin's count, and so allows other minutes for the shield's purge.
  - >-
    Uses 20 minutes for the shield's lifetime, or offers a sum of lifetimes such as 11:38 as the bound.
  - >-
    Overlooks the importer, or the 60-minute TTL that ns2 still served after 09:20, when bounding the last request.
  - >-
    Assumes that a later purge is always at least as safe, and so omits 10:20 and 10:21 or includes 10:22 to 10:33.
  - >-
    Gives the forwarder the office resolver's times, or those times plus a constant.
  - >-
    Accepts the 10:10 that the agent filled in for the shield's purge.
  - >-
    Gives 60 or 85 as a lead, following the margin notes.
  - >-
    Gives the forwarder the office's lead or a longer one, following the margin note.
  - >-
    Without the origin records, lets a purge at 10:08 fetch v2, or omits the sets in which edge-east returns to v1.
rubric:
  correctness: >-
    Each set and bound equals the resolution's. A range that covers impossible minutes, a missing member, a loose
    bound, or one value where several are possible is wrong.
  evidenceGrounding: >-
    Infers fetch times from probe-log, change-log and origin-records under the two rule documents, shows how each
    bound is reached, and does not rely on cutover-channel.
  constraintHandling: >-
    Corrects probe-b's clock, applies floors, caps and the order of events within a minute, counts lifetimes as m to
    m+n-1, and lets each fetch use either name server.
  completeness: >-
    Answers all ten deliverables with explicit minutes, including every separate part of a set and the caller in
    deliverable 7.
