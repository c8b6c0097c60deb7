id: slot-pool-review
version: 1.0.0
category: reasoning
cluster: formal-counterexample
difficulty: expert
title: Review of a lock-free buffer pool in a Java log shipper
summary: >-
  Two threads of a log shipper share a lock-free pool of five buffers and a usage gauge. Work out which schedules the
  code admits, as deployed and under four proposed patches.
prompt: |
  Use the terms and the call order defined in [schedule-model]. Unless a deliverable says otherwise, use the code as it
  stands and the settings of the edge deployment. Where no schedule of the kind asked for exists, answer "none".

  1. Give the state after start-up: the stamp in head, the free list from the top, and the slots the writer holds.
  2. Give the length of the shortest stale-commit schedule, and the first schedule of that length in call order.
  3. Continue the schedule of deliverable 2 just until the reader's take() returns. Give the slot it returns, the free
     list from the top, the slots the writer holds, and any slots that are then neither held nor on the free list.
  4. For the lab deployment, and then for the core deployment, give the length of the shortest stale-commit schedule
     and the first schedule of that length in call order.
  5. Apply each of patches A, B, C and D alone. For each, give the length of the shortest stale-commit schedule in lab,
     in edge and in core.
  6. For each of the six pairs of patches applied together, give that length in core.
  7. Return to the unpatched code in edge, and let the writer run only whole routines of [writer]. What is the least
     number of routines whose pool calls form a stale-commit schedule, and how many different sequences of that many
     routines do so?
  8. For the gauge test in [schedule-model], list every possible final value of inUse, and with each one the exact set
     of final values of peak that can accompany it.
  9. With the unpatched code and any permitted calls, how many different stale-commit schedules of the shortest length
     are there in lab, in edge and in core? Schedules differ if any call or argument does.
  10. Under the terms of deliverable 7, how many sequences of exactly 10 routines form a stale-commit schedule?
artifacts:
  - id: slot-pool
    type: code
    label: shipper/SlotPool.java
    content: |
      /** A stack of free buffer slots, numbered from 1. head packs a stamp and the top slot; next links the rest. */
      final class SlotPool {
          static final int NONE = 0;
          static final int STAMP_MASK = 7;

          private final AtomicInteger head = new AtomicInteger();
          private final AtomicIntegerArray next = new AtomicIntegerArray(16);

          static int pack(int stamp, int slot) {
              if (slot == NONE) {
                  return 0;
              }
              return ((stamp & STAMP_MASK) << 4) | slot;
          }

          static int stampOf(int word) {
              return word >>> 4;
          }

          static int slotOf(int word) {
              return word & 15;
          }

          int take() {
              while (true) {
                  int seen = head.get();
                  int top = slotOf(seen);
                  if (top == NONE) {
                      return NONE;
                  }
                  int below = next.get(top);
                  if (head.compareAndSet(seen, pack(stampOf(seen) + 1, below))) {
                      return top;
                  }
              }
          }

          void give(int slot) {
              while (true) {
                  int seen = head.get();
                  next.set(slot, slotOf(seen));
                  if (head.compareAndSet(seen, pack(stampOf(seen), slot))) {
                      return;
                  }
              }
          }

          void giveTwo(int first, int second) {
              next.set(second, first);
              while (true) {
                  int seen = head.get();
                  next.set(first, slotOf(seen));
                  if (head.compareAndSet(seen, pack(stampOf(seen) + 2, second))) {
                      return;
                  }
              }
          }
      }
  - id: writer
    type: code
    label: shipper/Writer.java
    content: |
      /** The writer thread's routines. Buffers moves bytes only: it never calls the pool and never throws. */
      final class Writer {
          private final SlotPool pool;
          private final Buffers buffers;
          /** The buffer being filled. Shipper.start() passes in the slot that it kept. */
          private int current;

          Writer(SlotPool pool, Buffers buffers, int first) {
              this.pool = pool;
              this.buffers = buffers;
              this.current = first;
          }

          /** Sends a keep-alive frame without disturbing the batch. */
          void heartbeat() {
              int frame = pool.take();
              buffers.writeKeepAlive(frame);
              buffers.send(frame);
              pool.give(frame);
          }

          /** Sends the batch and begins another. */
          void rotate() {
              int fresh = pool.take();
              buffers.send(current);
              pool.give(current);
              current = fresh;
          }

          /** Replaces the batch with its compressed form. */
          void compress() {
              int scratch = pool.take();
              int out = pool.take();
              buffers.deflate(current, scratch, out);
              pool.giveTwo(current, scratch);
              current = out;
          }
      }
  - id: gauge
    type: code
    label: shipper/Gauge.java
    content: |
      /** Buffer usage for the status page. Callers update it themselves; SlotPool does not. */
      final class Gauge {
          private final AtomicInteger inUse = new AtomicInteger();
          private final AtomicInteger peak = new AtomicInteger();

          void up() {
              int now = inUse.get() + 1;
              inUse.set(now);
              if (now > peak.get()) {
                  peak.set(inUse.get());
              }
          }

          void down() {
              int now = inUse.get();
              if (now > 0) {
                  inUse.set(now - 1);
              }
          }
      }
  - id: schedule-model
    type: spec
    label: docs/concurrency-review.md
    content: |
      Memory
        Every get, set and compareAndSet is one atomic step, and steps are sequentially consistent. compareAndSet never
        fails spuriously. A thread may be suspended between any two steps, for any length of time.

      Start-up
        The process begins with head and every element of next at 0, and the writer thread then makes the calls in the
        start-up listing, alone and in order. Every deployment and every patched build makes those same calls. The writer
        holds a slot from the take() that returns it until it passes it to give or giveTwo. The reader holds nothing.

      Pool schedules
        After start-up the reader calls take() once, and is suspended immediately before its first compareAndSet step,
        having done everything that precedes it. The writer then makes a sequence of complete calls. Then the reader resumes.
        The sequence of writer calls is the schedule, and the number of those calls is its length. The writer may call:
          take()         only while it holds fewer slots than its hold limit, and the free list is not empty
          give(s)        for a slot s that it holds
          giveTwo(a, b)  for two different slots that it holds, in either order
        The hold limit does not apply during start-up. A schedule has at most 1,000 calls, which is more than the writer
        can complete in the longest pause on record.

        These rules describe what the pool's contract lets a writer do, not what today's Writer class does. A review
        assumes any permitted sequence of calls, unless it says that it is restricted to that class's routines. When it is,
        the reader is suspended before the first routine begins and resumes after the last one has returned.

        A stale-commit schedule is one after which the reader's pending compareAndSet succeeds although next[top] no longer
        equals the reader's local variable below. A success with next[top] equal to below is not a stale commit.

        The free list is what one finds by starting at slotOf(head) and following next until NONE.

      Call order
        take() comes first, then give(s) by increasing s, then giveTwo(a, b) by increasing a and then b. Schedules of the
        same length are compared at the first call in which they differ.

      Gauge test
        This test is separate from the pool schedules. It starts from a new Gauge and runs two threads to completion, under
        any interleaving of their steps. Java evaluates the argument of a call before the call itself, and the final values
        are read after both threads have finished.
          thread-1: up(); up(); down();
          thread-2: up(); down(); up();
  - id: start-up
    type: code
    label: Calls made by Shipper.start(), in order
    content: |
      // Register the buffers.
      give(1);
      give(2);
      // Self-test: one header buffer and one body buffer.
      a = take();
      b = take();
      giveTwo(a, b);
      // Register the remaining buffers.
      giveTwo(3, 4);
      give(5);
      // Write the session preamble.
      a = take();
      b = take();
      c = take();
      giveTwo(c, a);
      // The writer keeps b for its first batch.
      a = take();
      b2 = take();
      give(a);
      give(b2);
  - id: deployments
    type: config
    label: deploy/shipper.properties
    content: |
      # A deployment reads <name>.<key> if that line exists, and default.<key> otherwise.
      # The writer's hold limit is writer.batch + writer.spare. It counts every slot the writer holds, however obtained.
      # reader.batch bounds the reader only.
      default.writer.batch=2
      default.writer.spare=1
      default.reader.batch=1

      lab.writer.batch=1
      lab.reader.batch=2

      edge.reader.batch=1
      #edge.writer.spare=0

      core.writer.batch=3
      core.writer.spare=2
  - id: patches
    type: diff
    label: Four proposed patches to SlotPool.java
    content: |
      Patch A: widen the stamp
      -    static final int STAMP_MASK = 7;
      +    static final int STAMP_MASK = 0xFFFFFF;

      Patch B: advance the stamp in give as well
                   next.set(slot, slotOf(seen));
      -            if (head.compareAndSet(seen, pack(stampOf(seen), slot))) {
      +            if (head.compareAndSet(seen, pack(stampOf(seen) + 1, slot))) {

      Patch C: simplify pack
           static int pack(int stamp, int slot) {
      -        if (slot == NONE) {
      -            return 0;
      -        }
               return ((stamp & STAMP_MASK) << 4) | slot;

      Patch D: validate before committing
                   int below = next.get(top);
      +            if (head.get() != seen || next.get(top) != below) {
      +                continue;
      +            }
                   if (head.compareAndSet(seen, pack(stampOf(seen) + 1, below))) {
  - id: review-thread
    type: note
    label: "Review thread: interleaved records in shipped batches"
    content: |
      oncall-1: Twice this month a shipped batch held bytes from two different records, as though both threads had written
        into one buffer. Both times the host had just come out of a long pause. The status page also showed an odd peak.
      author: The stamp is there to stop exactly that. It has eight values and every take advances it, so the writer would
        have to complete eight takes and eight gives, sixteen calls, inside one suspension of the reader.
      reviewer-1: The stress job ran 40 million operations on the lab settings without a duplicate slot. With a limit that
        small I doubt that the writer can even reorder the top of the list.
      reviewer-2: Patch A makes the window sixteen million calls wide in every deployment, and that should be the end of it.
        Patch C saves a branch, and slotOf gives NONE either way.
      reviewer-1: I prefer B. The more often the stamp changes, the longer it must take to see the same one again.
      author: D closes the window altogether, because it rereads both locations right before the compareAndSet. I would take
        D alone and leave the word layout as it is.
      oncall-1: Can today's Writer get there at all? I went through its routines on paper, and two compress calls in a row
        seem to bring head back to the same word. If so, two routines are enough and this is not rare at all.
      author: Each routine gives back as many slots as it takes, so the free list is the same length afterwards. I do not
        see how a list of the same length with the same top could hurt the reader.
      oncall-1: And the gauge? The test does four ups and two downs, so I expect inUse to end at 2.
      reviewer-2: Both fields are atomics, so at worst one update goes missing. peak is only written after a comparison, so
        it never goes down and it cannot end below inUse.
