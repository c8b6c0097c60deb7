id: freight-rate-client
version: 1.0.0
expectedResolution: |
  Cart calls have 500 ms and checkout calls 2000 ms. Exports have no deadline, because WithoutCancel drops it
  [callers]. The pool hands out the connection returned last [pool]. There are six connections.
  1. 1: c01, c05, c09; 2: c02, c03, c04, c06, c07, c08, c10, c11, c12, c13, c14, c15, c16, c19, c20; 3: c17, c18, c21;
     4: c22, c23, c28, c31; 5: c24, c25, c26, c27, c29, c30, c32, c33, c34, c35; 6: c36.
  2. Right: c01, c02, c03, c17, c22, c23, c24, c25, c28, c36. c06 got c04's, c07 got c06's, c10 got c07's, c12 got c10's,
     c15 got c12's, c21 got c18's, c27 got c26's, c29 got c27's, c33 got c29's, c35 got c33's.
     A connection goes back into the pool after a timeout, with its reply still to come, and replies carry no id. Each
     call makes a new bufio.Reader, so when two replies are waiting the second is read and lost: c08's at c10, and
     c30's at c33 [client].
  3. Slow lane: c04, c26; expired deadline: c05, c09, c11, c13, c14, c31, c32, c34; queued: c08; forgotten connection:
     c16, c19, c20; inherited deadline: c18, c30.
     Slow lane: the work exceeds the call's own budget. Expired deadline: an export never clears the deadline left by an
     earlier call, so its write fails at once and sends nothing. Queued: c08 waits behind c07's work until 31.2, past
     its own deadline of 31.1. Forgotten connection: the firewall discards the request; c16's slow lane is never
     computed. Inherited deadline: an export is sent, and an earlier call's deadline (c17's at 242.2, c27's at 344.2)
     ends its read; c30 is also behind c29. It is fine to join the two groups of exports as one cause, a leftover
     deadline, or c08 with the slow lanes, if the difference is stated.
  4. c11 was never sent, because c10's deadline (42.0) had passed. c15 was sent and discarded by the firewall, and was ok
     only because c12's reply was already in the socket. c19 was discarded on the same forgotten connection.
  5. partner: at least 92 s (c35), under 110 s (c15). Connection 5 was silent from 400.05 to 492.0 and survived.
     Connection 2 was silent from 125.05 to 235.0 and did not. MaxIdle does not prevent such gaps: failed exports (c13,
     c14, c34) refresh the pool's idle time without sending a packet. c12 gives only the weaker bound of 85 s.
  6. Timeout: c04, c05, c08, c09, c16, c18, c26, c30, c31. Ok but not right: c06, c07, c10, c19, c20, c21, c27, c29.
     c11 to c14 and c32 to c36 each get a new connection. c16 now reaches the server and is too slow, and c19 gets its
     reply; c20 gets c18's and c21 gets c20's.
  7. Timeout: c04, c08, c26. Ok but not right: c06, c07, c10, c11, c12, c13, c14, c15, c16, c17, c18, c19, c20, c21, c27,
     c29, c30, c32, c33, c34, c35. Every call now sends, so connection 2 is never forgotten and stays one reply behind.
     c30 has a deadline of its own and gets c29's reply. c05, c09 and c31 become right.
  8. Timeout: c04, c05, c08, c09, c11, c13, c14, c26, c30, c31, c32, c34. Ok but not right: c06, c07, c10, c12, c15, c16,
     c17, c18, c19, c20, c21, c27, c29, c33, c35. c16 returns at once with c15's reply, so c17 takes connection 2 as
     well, and c17 to c21 each get the reply of the call before.
  9. Timeout: c03, c04, c05, c07, c09, c11, c13, c14, c15, c16, c18, c20, c25, c26, c29, c30, c31, c32, c34. c12 gets
     c04's, c28 gets c26's, c33 gets c29's, c35 gets c28's. Calls now alternate between connections, so exports meet more
     leftover deadlines. After c04, connection 2 gets only exports, which send nothing, until c12; by then it has been
     silent for 104.2 s and is forgotten, so c12 reads c04's reply and c15, c16 and c20 get nothing. c17 opens connection
     3, on which c19 and c21 are right. c27 takes connection 4 and is right, c28 takes 5, and c29 runs into c27's
     deadline. c35 finds connection 4 too old, and 5 forgotten but holding c28's reply.
requiredEvidence: [client, pool, callers, server, client-log, server-log, network]
disqualifyingErrors:
  - Takes every call logged as ok to be right, or says that c10 got c08's rate or c12 got c08's.
  - Gives exports a five-second deadline or cart calls 1500 ms, or blames the kernel's ETIMEDOUT.
  - Blames the firewall or the network for every call that is missing from the server's log.
  - Puts c16 down to its slow lane in the actual run.
  - Blames garbage collection for the late starts, or an exhausted pool for any timeout.
  - Says that c15 reached the server, or that its connection was healthy at 235 s.
  - Chooses core from the inventory sheet, or a profile under 60 s because of MaxIdle, or gives 85 s as the tightest
    lower bound.
  - Says that any of the four proposals stops the wrong rates.
  - Keeps the actual run's connections under P4, or says that c12 or c35 times out there because of the firewall.
rubric:
  correctness: >-
    Gives the exact connections, returned rates, causes, profile, bounds and lists. The names of the causes are free.
    Between two wrong lists, prefer the nearer.
  evidenceGrounding: >-
    Joins the two logs by lane, and derives each cause from the client's code and the state of that connection, and
    does not rely on the incident channel.
  constraintHandling: >-
    Follows Go's rules for contexts, connection deadlines and bufio, separates the pool's idle time from the
    firewall's, and replays each proposal alone.
  completeness: Answers all nine deliverables, and accounts for all 36 calls.
