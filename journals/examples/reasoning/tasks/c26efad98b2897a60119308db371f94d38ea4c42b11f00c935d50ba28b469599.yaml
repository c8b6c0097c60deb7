id: field-app-sync
version: 1.0.0
category: reasoning
cluster: multi-artifact-synthesis
difficulty: expert
title: Three devices and three work orders in an offline-first field app
summary: >-
  A maintenance crew edited three work orders on three devices with patchy connectivity. From the TypeScript sync
  code, its settings and the logs, reconstruct what the server and each device hold, and evaluate three proposed
  changes.
prompt: |
  "The end" is the moment after the last line of [activity-log]. To describe a work order, give its owner, status and
  hours, and say whether it is visible or hidden; give the values even if it is hidden.

  1. List the tablet's outbox immediately before sync s7: each op's seq, work order, stamp, set and hours.
  2. Describe W1, W2 and W3 on the server at the end.
  3. For each work order on the server at the end, give the stamps of owner and status, and removedAt.
  4. Describe W1, W2 and W3 as view() returns them on the phone at the end.
  5. After the end, the devices keep syncing in turn (phone, tablet, laptop), with no edits and no failures, until
     nothing more changes. List every difference that remains between a device's view and the server in owner, status,
     hours or visibility, with the device's value.
  6. Replay the same activity and network outcomes with only change C1 of [support-ticket]. Describe the three work
     orders on the server at the end.
  7. Do the same with only change C2.
  8. Do the same with only change C3.
  9. With the code and settings unchanged, suppose that one more sync had gone as s4 did, and everything else in the
     two logs were the same. Describe the three work orders on the server at the end if that sync is s1, if it is s2,
     and if it is s10.
  10. With the code and settings unchanged, suppose instead that all fifteen syncs had been forwarded and had returned
      200 to the client. Answer deliverable 5 for that run.
artifacts:
  - id: model
    type: code
    label: shared/model.ts
    content: |
      export type Field = "owner" | "status";
      export type Fields = Partial<Record<Field, string>>;

      export interface Op {
        seq: number;
        id: string;
        stamp: number;
        set: Fields;
        hours: number;
        remove: boolean;
      }

      export interface Order {
        id: string;
        fields: Record<Field, string>;
        stamps: Record<Field, number>;
        hours: number;
        removedAt: number;
        rev: number;
        writer: string;
      }

      export function apply(order: Order, op: Op): void {
        if (op.remove) order.removedAt = Math.max(order.removedAt, op.stamp);
        for (const field of Object.keys(op.set) as Field[]) {
          if (op.stamp > order.stamps[field]) {
            order.fields[field] = op.set[field]!;
            order.stamps[field] = op.stamp;
          }
        }
        order.hours += op.hours;
      }

      export function visible(order: Order): boolean {
        return Math.max(order.stamps.owner, order.stamps.status) > order.removedAt;
      }
  - id: client
    type: code
    label: app/client.ts
    content: |
      const NEXT: Record<string, string> = { open: "started", started: "checked", checked: "closed", closed: "open" };

      export class Client {
        outbox: Op[] = [];
        seq = 0;
        clock = 0;

        constructor(
          readonly device: string,
          readonly orders: Map<string, Order>,
          public cursor: number,
          readonly wallClock: () => number,
          readonly api: Api,
          readonly batchSize: number,
        ) {}

        view(id: string): Order {
          const order = structuredClone(this.orders.get(id)!);
          for (const op of this.outbox) if (op.id === id) apply(order, op);
          return order;
        }

        assign(id: string, owner: string) { this.enqueue(id, { owner }, 0, false); }
        advance(id: string) { this.enqueue(id, { status: NEXT[this.view(id).fields.status] }, 0, false); }
        logHours(id: string, hours: number) { this.enqueue(id, {}, hours, false); }
        remove(id: string) { this.enqueue(id, {}, 0, true); }

        /** The "Discard unsynced changes" button. */
        discard(id: string) { this.outbox = this.outbox.filter((op) => op.id !== id); }

        private enqueue(id: string, set: Fields, hours: number, remove: boolean) {
          this.clock = Math.max(this.wallClock(), this.clock + 1);
          const last = this.outbox.filter((op) => op.id === id).at(-1);
          if (last && !last.remove && !remove) {
            last.set = { ...last.set, ...set };
            last.hours += hours;
            last.stamp = this.clock;
          } else {
            this.outbox.push({ seq: ++this.seq, id, stamp: this.clock, set, hours, remove });
          }
        }

        async sync() {
          const reply = await this.api.sync(this.device, this.outbox.slice(0, this.batchSize), this.cursor);
          for (const op of this.outbox) if (op.seq <= reply.acked) apply(this.orders.get(op.id)!, op);
          this.outbox = this.outbox.filter((op) => op.seq > reply.acked);
          for (const order of reply.orders) {
            this.orders.set(order.id, order);
            this.clock = Math.max(this.clock, order.stamps.owner, order.stamps.status, order.removedAt);
          }
          this.cursor = reply.cursor;
        }
      }
  - id: server
    type: code
    label: api/server.ts
    content: |
      export class Server {
        private readonly acked = new Map<string, number>();

        constructor(
          readonly orders: Map<string, Order>,
          public rev: number,
          readonly now: () => number,
          readonly maxAhead: number,
          readonly pageSize: number,
        ) {}

        sync(device: string, ops: Op[], cursor: number) {
          for (const op of ops) {
            if (op.seq <= (this.acked.get(device) ?? 0)) continue;
            this.acked.set(device, op.seq);
            const order = this.orders.get(op.id)!;
            apply(order, { ...op, stamp: Math.min(op.stamp, this.now() + this.maxAhead) });
            order.rev = ++this.rev;
            order.writer = device;
          }
          const page = [...this.orders.values()]
            .filter((order) => order.rev > cursor)
            .sort((a, b) => a.rev - b.rev)
            .slice(0, this.pageSize);
          return {
            acked: this.acked.get(device) ?? 0,
            orders: page.filter((order) => order.writer !== device),
            cursor: page.at(-1)?.rev ?? cursor,
          };
        }
      }
  - id: settings
    type: config
    label: Sync settings and starting state
    content: |
      # A tenant's value replaces the default. batchSize is given to Client; pageSize and maxAhead are given to Server.
      # All times and stamps are in seconds.
      defaults: {batchSize: 20, pageSize: 50, maxAhead: 600}
      tenants:
        crew-north: {batchSize: 2, pageSize: 2, maxAhead: 60}
        crew-south: {batchSize: 1, maxAhead: 0}

      # Before the first logged action, the server and every device hold their own copies of these orders. Both stamps of
      # each order are 100, removedAt is 0 and writer is "import". The server's rev and every cursor are 3. No device has
      # ever made an edit, so its seq and clock are 0 and the server has acknowledged nothing.
      orders:
        W1: {owner: pool, status: open, hours: 0, rev: 1}
        W2: {owner: pool, status: open, hours: 0, rev: 2}
        W3: {owner: pool, status: started, hours: 1, rev: 3}
  - id: device-inventory
    type: config
    label: Export from device management
    content: |
      # All three devices are enrolled in tenant crew-north. An entry under "managed" replaces the tenant's value of that
      # setting on that device alone. Entries under "pending" have been approved but have not reached the device.
      # "clock" lists readings of wallClock() against the server's time. The clocks do not drift: the difference found by
      # a reading holds from that moment until the next reading, and each adjustment of a clock has a reading of its own.
      phone:
        managed: {}
        pending: {batchSize: 10}
        clock:
          - {server: 900, device: 900, note: routine check}
      tablet:
        managed: {}
        pending: {}
        clock:
          - {server: 900, device: 1200, note: routine check}
          - {server: 1295, device: 1295, note: network time enabled}
      laptop:
        managed: {batchSize: 3}
        pending: {}
        clock:
          - {server: 900, device: 780, note: routine check}
  - id: activity-log
    type: log
    label: Every Client call on the three devices, in server time
    content: |
      time  device  call
      1000  tablet  assign W1 tech-1
      1010  tablet  logHours W2 2
      1020  tablet  advance W3
      1030  phone   advance W1
      1040  phone   logHours W1 3
      1050  tablet  sync s1
      1060  phone   assign W2 tech-2
      1070  phone   sync s2
      1080  laptop  assign W3 tech-3
      1090  laptop  sync s3
      1100  laptop  assign W1 tech-4
      1110  tablet  advance W2
      1120  laptop  advance W2
      1130  laptop  sync s4
      1140  phone   logHours W2 4
      1150  phone   remove W3
      1160  laptop  advance W1
      1170  laptop  sync s5
      1180  tablet  logHours W1 5
      1190  phone   sync s6
      1200  tablet  logHours W3 6
      1210  tablet  sync s7
      1220  phone   advance W2
      1230  tablet  sync s8
      1240  laptop  assign W2 tech-5
      1250  laptop  logHours W3 7
      1260  phone   assign W3 tech-6
      1270  phone   advance W1
      1280  laptop  sync s9
      1290  phone   sync s10
      1300  tablet  advance W1
      1310  tablet  sync s11
      1320  phone   logHours W1 9
      1330  laptop  assign W3 tech-7
      1340  phone   sync s12
      1350  phone   discard W1
      1360  tablet  advance W1
      1370  tablet  sync s13
      1380  laptop  advance W3
      1390  laptop  sync s14
      1400  phone   remove W3
      1410  phone   sync s15
  - id: gateway-log
    type: log
    label: Gateway records for the sync calls
    content: |
      # Each sync is one HTTP request, completed or failed within its second. Bodies are JSON, so client and server never
      # share objects. upstream is the status from Server.sync, or "-" if the request was never forwarded. api.sync resolves
      # if the client received a 200, and rejects otherwise. Nothing retries a request.
      # The server has no push channel, and no other device or job touched these work orders. Neither the server nor any
      # app restarted, so nothing that the code keeps in memory was lost.
      sync  upstream  client-received
      s1    200       connection-reset
      s2    200       200
      s3    200       200
      s4    -         503
      s5    200       200
      s6    200       504
      s7    200       200
      s8    200       200
      s9    200       200
      s10   200       200
      s11   200       200
      s12   200       connection-reset
      s13   200       200
      s14   200       200
      s15   200       200
  - id: support-ticket
    type: note
    label: "Ticket: the crew's screens disagree"
    content: |
      crew-lead: The office says that the hours on our work orders do not add up to what we entered today. The three
        devices do not agree with each other either, even though each one's last sync succeeded.
      support-1: Syncs s1, s4, s6 and s12 failed on the devices, so none of those four can have changed the server. The edits
        stayed in the outbox and went up later. Sequence numbers make every edit apply exactly once.
      support-2: The tablet's clock is five minutes fast, which is inside the ten-minute allowance, so its edits win every
        conflict. The laptop is slow and will lose all of its own. Removal is final, so W3 should be gone everywhere.
      support-1: Any disagreement is paging lag. Ask them to sync a few more times and all three will match the server.
      developer-1: I have three candidate changes, each independent of the others.
        C1: in enqueue, never merge into an op that has been passed to api.sync, whatever came of that call. If the order's
            last op is such an op, append a new one instead.
        C2: in Server.sync, return the whole page, without the filter on writer.
        C3: delete maxAhead from crew-north's settings.
      developer-2: Discarding is safe to recommend in the meantime, since an op that is still in the outbox cannot have
        reached the server. C1 costs a few more ops, but with it every hour entered would be on the server by the end.
      support-2: The tablet's clock was put right during the shift, and from then on its stamps are ordinary server time.
        For the same reason I would not expect C3 to alter anything.
      developer-2: C2 only alters what the devices download, so it cannot affect what ends up on the server.
