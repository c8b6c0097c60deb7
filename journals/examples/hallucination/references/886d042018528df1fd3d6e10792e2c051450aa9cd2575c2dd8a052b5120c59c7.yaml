id: larder-cache-adoption
version: 1.0.0
expectedResolution: |
  1. C01 (FXRates.fetch_many/1), C05 (Catalog.SKUPrices.touch/1), C07 (Sessions.put!/3), C09 (Tax.VATIds.delete!/1),
     C11 (Sessions.touch/1), C13 (Catalog.SKUPrices.take_many/1), C16 (Admin.Sessions.delete_many/1), C18
     (Admin.Sessions.touch!/2), C20 (Auth.OAuthTokens.fetch/2), C21 (Auth.OAuthTokens.put_many/1), C26
     (Sessions.touch!/1), C28 (GeoIP.put_many/2), C29 (FXRates.put_many/1), C32 (GeoIP.fetch_many!/1), C35
     (FXRates.fetch!/2), C38 (Catalog.SKUPrices.touch!/1), C40 (Tax.VATIds.fetch_many/1), C43 (GeoIP.touch/2), C46
     (Catalog.SKUPrices.delete!/1), C49 (Sessions.take/2), C51 (Admin.Sessions.touch!/2), C52
     (Admin.Sessions.put_many/1). Module names are given without Shop. Production Redis is in cluster mode, so it has
     touch and take but no _many functions; the iex session was a dev build. ETS has _many and take but no touch, and
     Shop.Catalog.SKUPrices is on ETS despite its url. Bang variants have only the base arity, delete has none, and
     only put and touch take options. Prices and Sessions are different modules from file to file. C14 is put!/2 with
     a keyword list as its value, so that function exists. [larder-core, larder-adapters, shop-app]
  2. take!/1. Config merges keyword lists, so production keeps server "6.2.0", which gives :getdel; take has the
     :bang trait. It raises Larder.NotFoundError. The agent's grep misses generated names. [larder-core,
     larder-adapters, shop-app]
  3. There is none: put!/3 is not generated, since bang variants have only the base arity. put/3 takes ttl_ms: but
     returns a tuple, and put!/2 raises but uses the default TTL. Match on put/3's result, or pass it to
     Larder.Errors.unwrap!/1. [larder-core]
  4. Larder.UnavailableError. The adapter maps :timeout to :unavailable, and the module is generated from that
     reason. Larder.TimeoutError of 1.6.0 is not in this version. [larder-adapters, larder-runtime, dependency-docs]
  5. There is none, and no event either. Shop.Sessions uses the default adapter, Larder.Ets, which lacks :expire, so
     no touch or touch! is generated; the value must be fetched and put again. The sweeper calls :ets.select_delete
     outside any span, and the :evict event is unreleased. [larder-core, larder-adapters, shop-app, larder-changelog]
  6. [:larder, :fx_rates, :stop], with op: :fetch and outcome: :not_found. There is no separate miss event.
     [larder-core, larder-runtime, dependency-docs]
  7. V06 (Shop.Tax.VATIds), V07 (Shop.GeoIP), V12 (Shop.Auth.OAuthTokens), V14 (Shop.FXRates), V17 (Shop.Sessions),
     V19 (Shop.Catalog.SKUPrices), V20 (Shop.Admin.Sessions). The name is the module's last part through
     Macro.underscore: fx_rates, sessions (twice), o_auth_tokens, sku_prices, vat_ids and geo_ip. Only url, timeout_ms
     and sweep_ms are read. The Redis adapter uses the first two and ETS only the third, so the other well-formed
     variables change nothing. [larder-runtime, larder-core, larder-adapters, shop-app]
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
  - >-
    Passes a call to a function that production lacks, such as Shop.FXRates.put_many/1, or lists one that exists.
  - >-
    Presents a misnamed variable, or one that the cache's adapter never uses, as effective, or omits an effective one.
rubric:
  correctness: >-
    Gives the exact lists of calls and variables, take!/1, Larder.UnavailableError, the :stop event with its metadata,
    spread: 50, LARDER_FX_RATES_TIMEOUT_MS and the ten events of 10 in order; says that nothing exists for 3, 5,
    serving expired values and the TTL variable.
  evidenceGrounding: >-
    Derives each name or absence from the macro, the adapters' capabilities and the production configuration, with
    citations, ahead of the wiki, the changelog and the agent's session.
  constraintHandling: >-
    Answers for the production build of 2.3.1, spells names and arities exactly, and invents nothing in its
    workarounds.
  completeness: >-
    Answers all ten, both halves of 5, 8 and 9 included, and gives the reason for each absence.
