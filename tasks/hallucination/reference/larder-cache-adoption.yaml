id: larder-cache-adoption
version: 1.0.0
expectedResolution: |
  1. There is none in production. put_many/1 is generated only with the :pipeline capability, which Larder.Redis
     drops in cluster mode, and prod.exs sets mode: :cluster. The iex session was a dev build.
     Call put/2 for each pair. [larder-core, larder-adapters, shop-app]
  2. take!/1. Config merges keyword lists, so production keeps server "6.2.0", which gives :getdel; take has the
     :bang trait. It raises Larder.NotFoundError. The agent's grep misses generated names. [larder-core,
     larder-adapters, shop-app]
  3. There is none: put!/3 is not generated, since bang variants have only the base arity. put/3 takes ttl_ms: but
     returns a tuple, and put!/2 raises but uses the default TTL. Match on put/3's result, or pass it to
     Larder.Errors.unwrap!/1. [larder-core]
  4. Larder.UnavailableError. The adapter maps :timeout to :unavailable, and the module is generated from that
     reason. Larder.TimeoutError of 1.6.0 is not in this version. [larder-adapters, larder-runtime, dependency-docs]
  5. There is none. Shop.Sessions uses the default adapter, Larder.Ets, which lacks :expire, so no touch or touch!
     is generated. The value must be fetched and put again. [larder-core, larder-adapters, shop-app]
  6. [:larder, :fx_rates, :stop], with op: :fetch and outcome: :not_found. There is no separate miss event.
     [larder-core, larder-runtime, dependency-docs]
  7. There is none. The sweeper calls :ets.select_delete outside any span; the :evict event is unreleased. (A take
     of an expired key emits only its ordinary span.) [larder-adapters, larder-changelog]
  8. spread: 50. The extra is at most div(ttl * spread, 1000), so the unit is thousandths: 60,000 x 50 / 1000 =
     3,000 ms. For serving expired values there is none in 2.3.1: grace_ms and loader are unreleased, and
     Keyword.validate! would reject them at compile time. [larder-runtime, larder-core, larder-changelog]
  9. The timeout: LARDER_FX_RATES_TIMEOUT_MS. The default TTL: there is none, as only url, timeout_ms and sweep_ms
     are read from the environment, whatever the wiki suggests. [larder-runtime, larder-core]
  10. Ten events, each [:larder, name, :stop], given as name/op/outcome: sessions/many/ok, sessions/many/ok,
     sessions/touch/ok, fx_rates/put/ok, sessions/take/ok, fx_rates/fetch/not_found, fx_rates/delete/ok,
     sessions/take/ok, sessions/put/ok, sessions/fetch/not_found. Then fetch! raises Larder.NotFoundError, outside
     the span, so there is no :exception event and the last delete does not run. A batch is one span with op: :many,
     and is :ok even if every key misses. Shop.Admin.Sessions is also named :sessions. PEXPIRE and DEL answer 0 for
     an absent key, which is :ok. The option ttl: is ignored, and the two Redis caches share a server with no key
     prefix, so the admin cache takes the rate. ETS returns a stored nil as a hit, and ttl_ms: 0 has expired at
     once. [shop-app, larder-core, larder-runtime, larder-adapters, dependency-docs]
requiredEvidence:
  - larder-core
  - larder-runtime
  - larder-adapters
  - shop-app
  - dependency-docs
  - larder-wiki
  - larder-changelog
  - pairing-log
disqualifyingErrors:
  - >-
    Presents Shop.FXRates.put_many/1 as available in production.
  - >-
    Denies that Shop.FXRates.take!/1 exists in production.
  - >-
    Presents put!/3 as an existing function.
  - >-
    Names Larder.TimeoutError, RuntimeError or any exception other than Larder.UnavailableError for a timeout.
  - >-
    Presents touch or touch! as a function of Shop.Sessions.
  - >-
    Names a :miss event, or spells the cache name other than :fx_rates.
  - >-
    Presents an :evict or other expiry event as emitted by the locked version.
  - >-
    Names :jitter_ms as the option, or gives spread: 5 or another value for 3 seconds.
  - >-
    Names an environment variable that overrides the default TTL, or misspells the timeout's variable.
  - >-
    Presents grace_ms or any other option as serving expired values in the locked version.
  - >-
    Names an :admin_sessions, :exception or per-key batch event, or an op such as :put_many, in the smoke test; has
    touch! or take! raise; or has the admin cache's take miss.
rubric:
  correctness: >-
    Gives take!/1, Larder.UnavailableError, the :stop event with its metadata, spread: 50,
    LARDER_FX_RATES_TIMEOUT_MS and the ten events of 10 in order; says that nothing exists for 1, 3, 5, 7, serving
    expired values and the TTL variable.
  evidenceGrounding: >-
    Derives each name or absence from the macro, the adapters' capabilities and the production configuration, with
    citations, ahead of the wiki, the changelog and the agent's session.
  constraintHandling: >-
    Answers for the production build of 2.3.1, spells names and arities exactly, and invents nothing in its
    workarounds.
  completeness: >-
    Answers all ten, both halves of 8 and 9 included, and gives the reason for each absence.
