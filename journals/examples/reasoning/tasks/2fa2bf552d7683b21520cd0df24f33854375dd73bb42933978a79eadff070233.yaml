id: origin-cutover-review
version: 1.0.0
category: reasoning
cluster: uncertainty-adversarial
difficulty: expert
title: Moving an origin behind DNS and a two-tier CDN
summary: >-
  An origin server was moved by a DNS change and a CDN purge, and the records of the morning are partial. Establish
  what they allow one to say about when each cache stopped handing out the old address and the old file.
prompt: |
  Work in whole minutes of true time. A "history" is a course of events that obeys [dns-rules], [cdn-rules] and
  [settings], and agrees with [change-log], [probe-log] and [origin-records]. Something is possible if it happens in at
  least one history. Where a set is asked for, give exactly its members, whether one or several; where a bound is asked
  for, it must be reached in some history. Nobody changes anything after the last line of [change-log].

  1. Which minutes are possible as the first in which ns2 serves the new address?
  2. Which minutes are possible as the last in which resolver-office answers with the old address? And which as the
     last in which forwarder-branch does?
  3. Which minutes are possible as the last in which resolver-cdn answers with the old address?
  4. Which minutes are possible for the shield's part of purge job 88? And which for the shield's last fetch from the
     old origin?
  5. From 10:00 to 11:00 inclusive, in which minutes does edge-east serve v2 in every history?
  6. What is the latest minute in which the mobile app can be showing v1?
  7. What is the latest minute in which the old origin can receive a request for /app.json, and from whom?
  8. Suppose that an operator had added one instant purge, at a minute T from 10:20 to 10:45 inclusive. For which values
     of T is it certain that neither edge serves v1 in minute T or in any later minute?
  9. Suppose that [origin-records] had been lost, so that a history need not agree with it, and there is no added purge.
     Each history has a set of minutes, from 10:07 on, in which edge-east serves v1. List every set that is possible.
  10. Give the least sufficient lead, as [runbook-draft] defines it, for each of the three resolvers and for
      forwarder-branch.
artifacts:
  - id: dns-rules
    type: spec
    label: How name service works for origin.example.com
    content: |
      Time and lifetimes
        Something obtained in minute m with a lifetime of n minutes is usable in minutes m to m+n-1, and expires at the
        start of minute m+n. In minute t its age is t-m and its remaining lifetime is m+n-t.
        Within one minute, events happen in this order: zone publication; ns2's poll; resolver fetches; the forwarder's
        fetch; purges; the shield's fetch; edge fetches; everything that clients and probes do. Nothing takes time, and no
        request or poll fails.

      Name servers
        ns1 serves a new version of the zone from the minute it is published. ns2 receives no notifications. It polls ns1 at
        a fixed interval, and serves whatever ns1 had at its latest poll. Nobody recorded at which minutes it polls.

      Resolvers
        A resolver holds one copy of the record. Each time it fetches, it asks ns1 or ns2. The choice is arbitrary and is
        made afresh every time, and the resolver accepts the answer without comparing serial numbers. The copy's lifetime is
        the TTL in that answer, raised to the resolver's floor or lowered to its cap if need be.
        A busy resolver fetches in the very minute that its copy expires. A quiet resolver fetches only when a client asks
        and it has no usable copy, and its clients may ask in any minutes at all. Neither kind fetches early, and resolvers
        cannot be flushed.

      The branch forwarder
        forwarder-branch never talks to a name server. It holds one copy of the record, and in the very minute that the copy
        expires it fetches from resolver-office, which answers from the copy that it holds then. The lifetime of the
        forwarder's copy is the remaining lifetime of the resolver's copy, raised to the forwarder's floor if need be. The
        branch uses it for a monitoring page that displays the address and sends nothing to it.
  - id: cdn-rules
    type: spec
    label: How /app.json reaches its users
    content: |
      The old origin always returns v1 of the file, and the new origin always returns v2. Both stay up all day.

      Shield
        The shield fetches in the very minute that its copy expires or is purged, and at no other time; if both happen in
        one minute, it fetches once. For each fetch it asks resolver-cdn for the address and opens a new connection. It keeps
        no address of its own. The copy's lifetime is the origin's s-maxage, lowered to the shield's cap if need be.

      Edges
        Edges fetch only from the shield. The lifetime of an edge's copy is the remaining lifetime of the shield's copy,
        raised to the edge's floor if need be. A busy edge fetches in the very minute that its copy expires or is purged. A
        quiet edge fetches only when a user asks and it has no usable copy, and its users may ask in any minutes at all.

      Purges
        A standard purge empties both edges at once and queues the shield's part. The shield's queue runs at a fixed
        interval, all day. A queued job is carried out exactly once, in one of those runs, not necessarily the first.
        An instant purge empties the shield and both edges in the same minute. No purge touches a resolver or a client.

      Clients
        The mobile app may ask either edge in any minute. It shows what it got for a fixed lifetime from that minute,
        whatever the age of the edge's copy, and shows nothing from that download afterwards.
        The partner's importer bypasses the CDN. It may ask resolver-partner in any minute, and keeps the address for a fixed
        lifetime, whatever the TTL. While the address is usable it may open a connection to it. A connection has a fixed
        lifetime of its own, and can carry requests in any minute of that lifetime, even after the address has expired.
        Apps and importers are many, and each acts independently of the others; a question about the app or the importer
        is about whichever of them is latest. Their requests leave no trace in the probes or the shield's counts.
        Only the shield and the importer ever request the file from an origin.
  - id: settings
    type: config
    label: Effective settings, all in minutes, unchanged all day
    content: |
      ns2:
        poll_interval: 25
      resolvers:
        resolver-office: {load: busy, floor: 0, cap: 48}
        resolver-cdn: {load: busy, floor: 12, cap: 120}
        resolver-partner: {load: quiet, floor: 0, cap: 120}
      forwarder-branch:
        floor: 9
      origins:
        s_maxage: 20
      shield:
        cap: 14
        queue_interval: 3
      edges:
        edge-east: {load: busy, floor: 10}
        edge-west: {load: quiet, floor: 10}
      mobile_app:
        download_lifetime: 6
      importer:
        address_lifetime: 3
        connection_lifetime: 7
      # A probe host's clock shows true time plus this offset. All other records are in true time.
      clock_offset:
        probe-a: 0
        probe-b: 3
  - id: change-log
    type: log
    label: "Change system: every publication and purge of the day"
    content: |
      # The old origin is 192.0.2.10 and the new origin is 198.51.100.20. TTLs are in minutes.
      # Every server and cache had been running normally since before the first line, with the same address and TTL.
      00:00  publish serial=41 address=192.0.2.10 ttl=60
      09:20  publish serial=42 address=192.0.2.10 ttl=5
      09:41  purge job=87 path=/logo.svg type=standard: edges emptied
      09:44  purge job=87: shield's part carried out by the queue
      10:02  publish serial=43 address=198.51.100.20 ttl=5
      10:07  purge job=88 path=/app.json type=standard: edges emptied
      --:--  purge job=88: shield's part carried out by the queue (the time was lost when the log rotated)
      10:18  status check: job=88 is already complete
  - id: probe-log
    type: log
    label: Manual probes, stamped by the probe host's own clock
    content: |
      # Probes read what a server or cache holds without changing it. Each line shows all that was written down.
      clock  host     target           result
      08:56  probe-a  resolver-office  address=192.0.2.10 remaining=34
      09:01  probe-b  forwarder-branch address=192.0.2.10 remaining=32
      09:08  probe-b  resolver-cdn     address=192.0.2.10 remaining=29
      09:24  probe-b  ns1              serial=42
      09:28  probe-a  ns2              serial=41
      09:35  probe-a  ns2              serial=42
      09:53  probe-b  shield           version=v1 age=3
      10:03  probe-a  ns1              serial=43
      10:22  probe-a  resolver-office  address=192.0.2.10
      10:27  probe-b  ns2              serial=43
  - id: origin-records
    type: table
    label: What the two origins recorded
    content: |
      The old origin kept no request log.
      The new origin counts requests for /app.json exactly, per caller, in buckets that include both of their end minutes.
      Only these buckets had been exported when this review was written.

      from   to     caller  requests
      09:40  09:59  shield  0
      10:00  10:19  shield  1
  - id: runbook-draft
    type: spec
    label: Draft runbook for the next origin move
    content: |
      The next move will use the same name servers, resolvers and settings, on a day about which nothing else is known. In
      particular, ns2's polls and each resolver's fetches may fall on any minutes that the rules allow; today's probes say
      nothing about them.

      Steps
        a. The record has had TTL 60 for days. In minute L, publish the same address with TTL 5.
        b. In a later minute C, publish the new address with TTL 5. The lead is C-L minutes.
        c. Wait for the resolvers, purge the CDN, and retire the old origin.

      How long a lead do we need?
        A resolver's worst case is the latest minute, counted from C, in which it can answer with the old address, over all
        timings of polls and fetches and all choices of name server. A lead is sufficient for that resolver if its worst case
        is no later than it would be had the TTL always been 5. Change windows are short, so we want the least such lead.
        The same two definitions apply to the branch forwarder, with its own worst case.

      Margin notes
        release-1: The usual advice is one old TTL, so 60 for all three.
        oncall-1: I make it the old TTL plus one poll interval, 85. A resolver's floor should not come into it.
        oncall-2: The branch only ever hears from the office, so it needs the office's lead, or a little more.
  - id: cutover-channel
    type: note
    label: Cutover channel, with the rollout agent's summary
    content: |
      release-1: The TTL went down to five minutes at 09:20, a good forty minutes ahead. So every resolver will have the new
        address by 10:07, and that is when I will purge.
      rollout-agent: Job 88 reported the edges empty at 10:07, so both have been serving v2 since then. I also ran the
        public propagation checker, which queries ns1 from twelve cities. All twelve return the new address.
      oncall-1: ns2 refreshes every 25 minutes and we published at 10:02, so it switches at 10:27. probe-b saw exactly that.
      oncall-2: The office was still resolving the old address well after the purge. It must be ignoring TTLs, in which
        case that probe tells us nothing about the name servers.
      rollout-agent: The new origin has seen the shield. Once a cache has picked up the new address it cannot go back to the
        old one, so the CDN is done. The purge's missing time does not matter.
      oncall-1: For the worst case I just added everything up: 60 for the old TTL, 20 for the shield, 10 for an edge and 6
        for the app, from 10:02. That is 11:38, and I do not think that the records let us do better.
      release-1: If we do purge again, later is always at least as safe as earlier. And the old origin can be switched off
        as soon as the shield has stopped using it.
      oncall-2: The branch's monitoring page lagged too. Its forwarder just mirrors the office resolver, so I would put down
        the same time for both. If it helps, nine minutes after the office's time must be the exact worst case.
      rollout-agent: I could not find the shield's line for job 88. Job 87 took three minutes from edges to shield, so I
        have filled in 10:10 in the ticket. I also checked the partner's resolver: its TTL cap is 120, but the record's TTL
        has been 5 since 09:20, so the importer cannot have been more than a quarter of an hour behind.
      rollout-agent: Summary for the ticket: DNS fully propagated by 10:07, CDN fully on v2 by 10:18, no user saw v1 after
        10:24. Confidence: high.
