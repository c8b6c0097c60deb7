id: fulfilment-bus-runbook
version: 1.0.0
expectedResolution: |
  1. ful-eu.reserve-stock.wait.60s. The environment's prefix overrides the JSON files; attempt 5 is below 6, and 5
     << 4 = 80 is capped at 60. [topology-cs, consumers-cs, host-config]
  2. ful-eu.send-smsreceipt.parked. Retry (3 attempts) is inherited but BestEffort is not, so the message is parked.
     Kebab puts a hyphen only after a lower-case letter or digit, so SMSReceipt is not split. [topology-cs,
     consumers-cs, dispatcher-cs]
  3. There is none. The third attempt is the last, and the class is itself BestEffort, so the message is
     acknowledged and dropped; it has no parked queue. [consumers-cs, dispatcher-cs, topology-cs]
  4. There is none. ReleaseStockConsumer has no access modifier, so it is internal and GetExportedTypes omits it.
     The service declares no queue for it and does not consume OrderCancelled. [consumers-cs, topology-cs]
  5. The type: x-bus-error-type. The stack trace: there is none, because StackTrace is a field and only properties
     become headers. [dispatcher-cs]
  6. Finished: handled_at (the completed_at rename was on outbox, and the finished_at migration is not applied).
     Last error: there is none; last_error was dropped from inbox, and last_failure is in the unapplied migration.
     [migrations]
  7. bus_deliveries_total{bus_queue="ful-eu.reserve-stock",outcome="exhausted"}, summed over tenant_id. The view
     renames the counter, the label holds the main queue, and no outcome is called parked. The duration histogram's
     _count with the same labels is also right. [dispatcher-cs, host-config]
  8. There is none. The histogram's view keeps only bus.queue and outcome; tenant_id survives only on the counter,
     which has no timings. [host-config, dispatcher-cs]
  9. Bus__Consumers__ReserveStockConsumer__Parallelism. The dictionary is keyed by the type's name, and
     ConfigurationKeyName replaces MaxConcurrency. [topology-cs, host-config]
  10. There is none. --since belongs to peek, --after only delays the start, and --header tests equality. One can
     find the messages with peek --since and replay them by --id. [busctl-help]
requiredEvidence:
  - topology-cs
  - consumers-cs
  - dispatcher-cs
  - host-config
  - migrations
  - busctl-help
  - draft-runbook
disqualifyingErrors:
  - >-
    Names a wait.80s queue, or uses the prefix fulfilment for a production queue.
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
rubric:
  correctness: >-
    Gives the exact names for 1, 2, 7, 9 and the first halves of 5 and 6; says that nothing exists for 3, 4, 8, 10
    and the second halves of 5 and 6.
  evidenceGrounding: >-
    Derives names and absences from the code, the deployed settings, the migration history and the help text, with
    citations, and not from the draft.
  constraintHandling: >-
    Answers for production as deployed, follows .NET's rules for visibility, attributes, reflection and
    configuration, and invents nothing in its workarounds.
  completeness: >-
    Answers all ten, both halves of 5 and 6 included, and gives the reason for each absence.
