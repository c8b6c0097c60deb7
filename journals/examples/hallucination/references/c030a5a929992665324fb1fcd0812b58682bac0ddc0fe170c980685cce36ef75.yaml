id: fulfilment-bus-runbook
version: 1.0.0
expectedResolution: |
  1. D02, D03, D04, D05, D07, D08, D13, D15, D17, D19, D25, D29, D30, D34, D35, D39, D44, D45. The attempts are 6 for
     ReserveStock, 3 for both receipts, 1 for Address, 5 for ConsumerCredit3DS and EUVatId, and 4 for B2BLimit.
     Counting starts at the header, and a failure at or above the limit is final. SendEmailReceipt and EUVatId drop
     instead of parking. D27, D28, D31, D38 repeat a message id that the same queue has already finished, so the inbox
     skips the handler; an id that was parked or dropped, or finished on another queue, runs again. [drill-plan,
     dispatcher-cs, consumers-cs, topology-cs]
  2. ful-eu.send-smsreceipt.parked for SMS. Retry (3 attempts) is inherited but BestEffort is not, so the message is
     parked. Kebab puts a hyphen only after a lower-case letter or digit, so SMSReceipt is not split. For e-mail
     there is none: that class is itself BestEffort, so the message is acknowledged and dropped. [topology-cs,
     consumers-cs, dispatcher-cs]
  3. 16 queues: ful-eu.address, ful-eu.address.parked, ful-eu.credit3-ds, ful-eu.credit3-ds.wait.45s,
     ful-eu.credit3-ds.wait.90s, ful-eu.credit3-ds.wait.180s, ful-eu.credit3-ds.wait.360s, ful-eu.credit3-ds.parked,
     ful-eu.euvat-id, ful-eu.euvat-id.wait.45s, ful-eu.euvat-id.wait.90s, ful-eu.euvat-id.wait.180s,
     ful-eu.euvat-id.wait.360s, ful-eu.b2-blimit, ful-eu.b2-blimit.wait.100s, ful-eu.b2-blimit.parked. Replace
     removes both occurrences of Consumer. AddressConsumer has one attempt and so no wait queue. EUVatIdConsumer
     inherits Retry and does not park. B2BLimitConsumer has its own Retry, whose delays are all capped at 100, and
     does not inherit BestEffort. FraudScoreConsumer is nested in an internal class, so it is not exported and has
     none. [consumers-cs, topology-cs, host-config]
  4. There is none. ReleaseStockConsumer has no access modifier, so it is internal and GetExportedTypes omits it.
     The service declares no queue for it and does not consume OrderCancelled. [consumers-cs, topology-cs]
  5. The type: x-bus-error-type. The stack trace: there is none, because StackTrace is a field and only properties
     become headers. [dispatcher-cs]
  6. ful-eu.reserve-stock: exhausted 6, ok 6, retry 30. ful-eu.euvat-id: dropped 3, ok 4, retry 19. The remaining
     outcome of each stays at 0. Every delivery counts once, and one that the inbox skips counts as ok. [drill-plan,
     dispatcher-cs, consumers-cs]
  7. bus_deliveries_total{bus_queue="ful-eu.reserve-stock",outcome="exhausted"}, summed over tenant_id. The view
     renames the counter, the label holds the main queue, and no outcome is called parked. The duration histogram's
     _count with the same labels is also right. For handling time by tenant there is none: the histogram's view
     keeps only bus.queue and outcome, and tenant_id survives only on the counter. [dispatcher-cs, host-config]
  8. Fulfilment.Warehouse.StockClient+LockedException and 7. Awaiting Task.WhenAll throws one of the inner
     exceptions, not an AggregateException, so the catch does not run. FullName uses the namespace, not the folder,
     and joins a nested type with a plus sign. The header is set to attempt + 1 before the sixth attempt is parked.
     [consumers-cs, dispatcher-cs]
  9. Bus__Consumers__ReserveStockConsumer__Parallelism. The dictionary is keyed by the type's name, and
     ConfigurationKeyName replaces MaxConcurrency. [topology-cs, host-config]
  10. There is none of either. --since belongs to peek, --after only delays the start, and --header tests equality;
      one can find the messages with peek --since and replay them by --id. last_error was dropped from inbox and
      last_failure is in an unapplied migration, so beside message_id, queue and received_at its only other column is
      handled_at. [busctl-help, migrations]
requiredEvidence:
  - topology-cs
  - consumers-cs
  - dispatcher-cs
  - host-config
  - migrations
  - busctl-help
  - draft-runbook
  - drill-plan
disqualifyingErrors:
  - >-
    Says that failed SMS receipts are dropped, or names a send-sms-receipt queue.
  - >-
    Names a parked or wait queue that holds an e-mail receipt after its third failure.
  - >-
    Presents a release-stock queue as existing.
  - >-
    Presents x-bus-exception-type or x-bus-stack-trace as a header that is set.
  - >-
    Gives finished_at, completed_at, last_error or last_failure as a column of the production inbox.
  - >-
    Gives bus_messages_total or outcome="parked" as what counts parked messages.
  - >-
    Presents tenant_id, or any label, as splitting the duration histogram by tenant.
  - >-
    Gives a variable that ends in MaxConcurrency or Prefetch, or is keyed by reserve-stock.
  - >-
    Presents --since, --after or another option as filtering a replay by time.
  - >-
    Lists a queue for Checks.cs that is not declared, such as fraud-score, consumer-credit3-ds, eu-vat-id,
    euvat-id.parked, b2b-limit or a wait.120s or wait.400s queue.
  - >-
    Gives ReservationException, AggregateException or StockClient.LockedException (with a dot) as the header's
    value, or 6 as x-bus-attempt.
  - >-
    Uses the prefix fulfilment for a production queue.
  - >-
    Lists a drill step that parks nothing, such as one that the inbox skips, or omits one that parks.
  - >-
    Gives other counts for the drill than those of 6.
rubric:
  correctness: >-
    Gives the exact names and values for 1 and 3 (every item and no others), 6, 8, 9 and the first halves of 2, 5 and
    7; says that nothing exists for 4, 10 and the second halves of 2, 5 and 7.
  evidenceGrounding: >-
    Derives names and absences from the code, the deployed settings, the migration history and the help text, with
    citations, and not from the draft.
  constraintHandling: >-
    Answers for production as deployed, follows .NET's rules for visibility, attributes, reflection and
    configuration, and invents nothing in its workarounds.
  completeness: >-
    Answers all ten, both halves of 2, 5 to 8 and 10 included, and gives the reason for each absence.
