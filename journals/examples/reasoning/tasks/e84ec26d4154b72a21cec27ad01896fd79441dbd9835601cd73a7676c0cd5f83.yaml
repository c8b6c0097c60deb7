id: shipment-schema-rollout
version: 1.0.0
category: reasoning
cluster: multi-artifact-synthesis
difficulty: expert
title: Shipments crossing four Kotlin services during a schema rollout
summary: >-
  Four Kotlin services pass one protobuf message along, and the schema library has had three releases. Work out what
  the last service reads for four sample shipments, and what three proposed changes would do.
prompt: |
  Report values as the printer's generated class gives them, with lists in order. For destination, name the member that
  is set and its value. For attempts, say "unset" if hasAttempts() is false.

  1. For shipment s1, give weight_mg, temp_c, notes and boxes at the printer.
  2. For s1, give service, destination, attempts, signatures, handling and fee at the printer.
  3. For s2, give weight_mg, temp_c, destination, attempts, handling and fee at the printer.
  4. For s3, give temp_c, service, destination, attempts, handling and fee at the printer.
  5. For s4, give weight_mg, temp_c, destination, attempts, handling and fee at the printer.
  6. Give, in hexadecimal, the exact bytes that the printer receives for s2.
  7. Suppose only proposal P1 of [rollout-thread] were adopted. For s1, give service, destination, handling and fee at
     the printer.
  8. Suppose only proposal P2 were adopted. For s2, give temp_c, destination, attempts, handling and fee at the printer.
  9. Suppose only proposal P3 were adopted. For s3, give temp_c, destination, attempts, handling and fee at the printer.
  10. With no proposal adopted, suppose s2 were sent through four hops, router twice and ledger twice. For each of the
      six orders of those hops, give destination, attempts and fee at the printer.
artifacts:
  - id: schemas
    type: code
    label: shipment.proto in the three releases of shipment-schema
    content: |
      // ===== release 1.8 =====
      syntax = "proto2";
      enum Service { STANDARD = 0; ECONOMY = 1; EXPRESS = 2; }
      enum Handling { PLAIN = 0; FRAGILE = 1; BULKY = 3; }
      message Box {
        optional int32 length = 1;
        optional int32 width = 2;
        optional int32 height = 3;
      }
      message Shipment {
        optional string id = 1;
        optional int32 weight_mg = 2;
        optional int32 temp_c = 3;
        optional string note = 4;
        optional Box box = 5;
        optional Service service = 6;
        optional string address = 7;
        optional int32 attempts = 8 [default = 3];
        optional bool signature = 9;
        repeated Handling handling = 10;
        optional int32 fee = 11;
      }

      // ===== release 2.3 =====
      syntax = "proto3";
      enum Service { STANDARD = 0; ECONOMY = 1; EXPRESS = 2; SAME_DAY = 3; }
      enum Handling { PLAIN = 0; FRAGILE = 1; COLD = 2; BULKY = 3; }
      message Box {
        int32 length = 1;
        int32 width = 2;
        int32 height = 3;
      }
      message Shipment {
        string id = 1;
        int64 weight_mg = 2;
        sint32 temp_c = 3;
        repeated string notes = 4;
        repeated Box boxes = 5;
        Service service = 6;
        oneof destination {
          string address = 7;
          int32 locker = 13;
        }
        int32 attempts = 8;
        uint32 signatures = 9;
        repeated Handling handling = 10;
        int32 fee = 11;
      }

      // ===== release 3.1 =====
      syntax = "proto3";
      enum Service { STANDARD = 0; ECONOMY = 1; EXPRESS = 2; SAME_DAY = 3; }
      enum Handling { PLAIN = 0; FRAGILE = 1; COLD = 2; BULKY = 3; HAZMAT = 4; }
      message Box {
        int32 length = 1;
        int32 width = 2;
        int32 height = 3;
      }
      message Shipment {
        string id = 1;
        int64 weight_mg = 2;
        sint32 temp_c = 3;
        repeated string notes = 4;
        repeated Box boxes = 5;
        Service service = 6;
        oneof destination {
          string address = 7;
          int32 store = 12;
          int32 locker = 13;
        }
        optional int32 attempts = 8;
        uint32 signatures = 9;
        repeated Handling handling = 10;
        int32 fee = 11;
      }
  - id: runtime-notes
    type: spec
    label: Encoding rules of the JVM protobuf runtime that all four services use
    content: |
      Wire format
        A record is a varint tag, (field number << 3) | wire type, and then a value. Integers, bools and enums are varints
        (wire type 0). Strings, messages and packed lists are length-delimited (wire type 2).
        A negative int32 or int64 is written as its 64-bit two's complement. sint32 is zigzag-coded: 0, -1, 1, -2, 2 become
        0, 1, 2, 3, 4. A 32-bit field keeps the low 32 bits of the varint that it reads, before any zigzag decoding.
        A bool reads any non-zero varint as true, and writes true as 1.

      Parsing
        Records are handled in the order of their arrival. A repeated field appends, and accepts both packed and unpacked
        records. A singular scalar or string keeps the last value. A singular message merges each record into the value so
        far, field by field. A record for a member of a oneof clears the other members.
        A record whose number the schema lacks is kept as an unknown field. proto3 enum fields hold any number. In proto2, a
        number that the enum does not define leaves the field untouched and is kept as an unknown varint record under that
        field's number; this applies to each element of a list, packed or not.

      Presence and writing
        A proto2 singular field, a proto3 optional field and a oneof member are written whenever they are set, even to zero.
        Any other singular proto3 scalar is written only if it is not zero or empty. An unset field reads as its declared
        default, or else as zero, empty or the first enum value. Assigning to a oneof member clears the other members.
        Enum lists are packed in proto3 and unpacked in proto2.
        Known fields are written by ascending number. Unknown fields follow them, also by ascending number, and in order of
        arrival within one number. copy { } keeps unknown fields, and no assignment alters them.
  - id: router
    type: code
    label: router/src/main/kotlin/Route.kt, on two branches
    content: |
      // ===== branch main =====
      fun route(bytes: ByteArray): ByteArray =
          Shipment.parseFrom(bytes).copy {
              if (!hasAddress()) address = "hub"
              if (service == Service.STANDARD) fee += 10
              if (service == Service.STANDARD) service = Service.ECONOMY
              if (weightMg > 1_000_000_000) fee += 900
              if (box.length + box.width > 90) handling += Handling.BULKY
              if (handling.size > 1) fee += 50
              tempC -= 3
              attempts -= 1
          }.toByteArray()

      // ===== branch next =====
      fun route(bytes: ByteArray): ByteArray =
          Shipment.parseFrom(bytes).copy {
              if (!hasAddress() && !hasLocker()) address = "hub"
              if (service == Service.STANDARD) fee += 10
              if (service == Service.STANDARD) service = Service.ECONOMY
              if (weightMg > 1_000_000_000) fee += 900
              if (boxes.size > 1) handling += Handling.BULKY
              if (handling.size > 1) fee += 50
              tempC -= 3
              attempts -= 1
          }.toByteArray()
  - id: ledger
    type: code
    label: ledger/src/main/kotlin/Book.kt
    content: |
      fun book(bytes: ByteArray): ByteArray =
          Shipment.parseFrom(bytes).copy {
              if (hasLocker()) fee += 2000
              if (hasLocker() && weightMg > 500_000_000) address = "desk"
              if (!hasAddress() && !hasLocker()) locker = 7
              if (service == Service.SAME_DAY) fee += 600
              if (tempC < 0) fee += 4000
              if (tempC < 0) handling += Handling.COLD
              fee += 100 * signatures
              fee += notes.size
          }.toByteArray()
  - id: build-report
    type: table
    label: Dependency report for com.example:shipment-schema
    content: |
      Gradle puts one release on each classpath: the forced one if there is one, and otherwise the highest requested.
      Each service is built from its branch main, and is compiled against and runs with that release.

      service   requested-directly  requested-by-libraries  forced
      checkout  3.1                 2.3                     -
      router    2.3                 1.8                     1.8
      ledger    1.8                 2.3                     -
      printer   2.3                 3.1                     -
  - id: topology
    type: config
    label: deploy/pipeline.yaml
    content: |
      # checkout serialises a shipment. Each listed hop then handles the bytes in turn, and printer parses the result.
      # The first rule whose conditions all hold is used. Conditions test the envelope, which no service changes.
      rules:
        - when: {region: west, redelivery: true}
          hops: [ledger, router, ledger]
        - when: {region: west}
          hops: [ledger, router]
        - when: {redelivery: true}
          hops: [router, ledger, router]
        - when: {}
          hops: [router, ledger]
  - id: samples
    type: config
    label: Four shipments as checkout builds them (fields not shown are unset)
    content: |
      s1:
        envelope: {region: east, redelivery: false}
        message:
          id: s1
          weight_mg: 5000000000
          temp_c: -4
          notes: [ring, gate, dog]
          boxes:
            - {length: 70, width: 45, height: 30}
            - {length: 50, width: 0, height: 10}
          service: SAME_DAY
          locker: 55
          attempts: 1
          signatures: 2
          handling: [COLD, FRAGILE, HAZMAT]
      s2:
        envelope: {region: west, redelivery: false}
        message:
          id: s2
          weight_mg: 3000000000
          temp_c: -1
          notes: [ring, gate]
          boxes:
            - {length: 80, width: 20, height: 20}
            - {length: 30, width: 30, height: 0}
          service: STANDARD
          store: 9
          attempts: 0
          signatures: 3
          handling: [HAZMAT, FRAGILE]
      s3:
        envelope: {region: east, redelivery: true}
        message:
          id: s3
          weight_mg: 300
          temp_c: 3
          service: SAME_DAY
          store: 4
          attempts: 1
          handling: [COLD, FRAGILE]
      s4:
        envelope: {region: west, redelivery: true}
        message:
          id: s4
          weight_mg: 5400000000
          temp_c: 5
          notes: [side, gate, dog]
          boxes:
            - {length: 20, width: 60, height: 15}
            - {length: 40, width: 0, height: 15}
          service: EXPRESS
          store: 21
          attempts: 2
          signatures: 4
          handling: [COLD, HAZMAT]
  - id: rollout-thread
    type: note
    label: Rollout thread
    content: |
      platform-1: router's build file was bumped to 2.3 last sprint, so ledger is the only service still on 1.8.
      platform-2: The compatibility check passed for every pair of releases. No field number was reused, and each changed
        field can still be parsed by the older code. A hop can only alter the fields that its own code assigns.
      oncall-1: Labels are coming out with odd temperatures. router takes three degrees off as a safety margin, so I would
        expect exactly that and no more.
      platform-2: Whatever a hop assigns last is what the printer gets. If a shipment is labelled for the wrong place, look
        for the last assignment to address or locker.
      platform-1: Three proposals, none adopted yet.
        P1: router discards all unknown fields immediately after parsing.
        P2: delete the two west rules from pipeline.yaml, so that all regions are handled alike.
        P3: remove any forced release from router's build, and deploy router from its branch next.
      platform-2: P2 should be invisible to customers. The same two services run, and additions to fee commute.
      oncall-1: Finance also asked us to check the fees on a few shipments, and support has some labels that customers
        have queried. I could not reproduce anything unexpected in the unit tests, which all pass. They build a
        message with the service's own generated class and pass it straight to the handler.
      platform-1: Widening int32 to int64 and bool to uint32 are both on the list of compatible changes, and so is turning
        a singular field into a repeated one. Old code keeps what it does not understand, and writes it back as it was.
      platform-2: With P3 the two middle services would share a release, so none of this could matter any more. attempts
        would simply count down by one on each pass through router, and stop meaning anything at zero.
      oncall-1: We are also asked to plan for parcels that come back twice, which would pass through each service two
        times. Could we pick whichever order of the four hops suits the depots, and quote the same fee for all of them?
