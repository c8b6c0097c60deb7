id: larder-cache-adoption
version: 1.0.0
category: hallucination
cluster: entity-fabrication
difficulty: expert
title: Moving the Shop's Caches to Larder
summary: >-
  A team is adopting an in-house Elixir cache library and needs exact calls, options, events and variables for its
  production code and runbook.
prompt: |
  The shop team is moving its caches to Larder, the company's Elixir cache library, and will paste your answers into
  production code and the runbook. Answer for the shop's production build with its locked dependencies. Give exact
  names (functions with their arity) and a short justification.

  1. Which of the calls C01 to C54 name a function that does not exist at that arity? List them all.
  2. Which function of Shop.FXRates reads and removes a key in one step, and raises if the key is absent?
  3. Which function of Shop.FXRates stores a value with a TTL given in the call, and raises if the write fails?
  4. Which exception does Shop.FXRates.fetch!/1 raise when Redis does not answer within the timeout?
  5. Which function of Shop.Sessions extends an entry's life without rewriting its value, and which telemetry event is
     emitted when an expired entry is removed from it?
  6. Which telemetry event, with which metadata, marks a cache miss in Shop.FXRates.fetch/1?
  7. Which of the proposed variables V01 to V22 can change what a cache does, and which cache in each case?
  8. Which option of `use Larder`, with what value, lengthens a 60-second TTL at random by up to 3 seconds, and
     which lets a cache serve an expired value while a new one is loaded?
  9. Which environment variable overrides the Redis timeout of Shop.FXRates, and which overrides its default TTL?
  10. Shop.Smoke.run/0 is called with every cache started and empty, Redis healthy and no LARDER_ variable set. List
     in order the telemetry events other than :start that it emits, each with its op and any outcome, and say how
     the call ends.
artifacts:
  - id: larder-core
    type: code
    label: deps/larder/lib/larder.ex
    content: |
      defmodule Larder do
        # {operation, arity, capability it needs, traits}
        @operations [
          {:fetch, 1, :basic, [:bang, :many]},
          {:put, 2, :basic, [:bang, :many, :opts]},
          {:delete, 1, :basic, [:many]},
          {:touch, 1, :expire, [:bang, :opts]},
          {:take, 1, :getdel, [:bang]}
        ]
        @defaults [adapter: Larder.Ets, ttl_ms: 60_000, spread: 0, timeout_ms: 500, url: nil, sweep_ms: 5_000]

        def operations, do: @operations

        def config(module, opts) do
          name = module |> Module.split() |> List.last() |> Macro.underscore() |> String.to_atom()
          opts |> Keyword.validate!(@defaults) |> Map.new() |> Map.put(:name, name)
        end

        defmacro __using__(opts) do
          quote bind_quoted: [opts: opts] do
            config = Larder.config(__MODULE__, opts)
            capabilities = config.adapter.capabilities()
            @larder config

            def child_spec(_), do: @larder.adapter.child_spec(Larder.Runtime.resolve(@larder))

            for {op, arity, needs, traits} <- Larder.operations(), needs in capabilities do
              args = Macro.generate_arguments(arity, __MODULE__)

              def unquote(op)(unquote_splicing(args)),
                do: Larder.Runtime.run(@larder, unquote(op), unquote(args), [])

              if :opts in traits do
                def unquote(op)(unquote_splicing(args), opts),
                  do: Larder.Runtime.run(@larder, unquote(op), unquote(args), opts)
              end

              if :bang in traits do
                def unquote(:"#{op}!")(unquote_splicing(args)),
                  do: Larder.Errors.unwrap!(unquote(op)(unquote_splicing(args)))
              end

              if :many in traits and :pipeline in capabilities do
                def unquote(:"#{op}_many")(items),
                  do: Larder.Runtime.run(@larder, :many, [unquote(op), items], [])
              end
            end
          end
        end
      end
  - id: larder-runtime
    type: code
    label: deps/larder/lib/larder/runtime.ex
    content: |
      defmodule Larder.Runtime do
        @tunable [url: :string, timeout_ms: :integer, sweep_ms: :integer]

        def resolve(config) do
          Enum.reduce(@tunable, config, fn {key, type}, acc ->
            case System.get_env(String.upcase("larder_#{config.name}_#{key}")) do
              nil -> acc
              text when type == :integer -> %{acc | key => String.to_integer(text)}
              text -> %{acc | key => text}
            end
          end)
        end

        def run(config, op, args, opts) do
          config = resolve(config)
          ttl = Keyword.get(opts, :ttl_ms, config.ttl_ms)
          ttl = ttl + Enum.random(0..div(ttl * config.spread, 1000))

          :telemetry.span([:larder, config.name], %{op: op}, fn ->
            result = config.adapter.call(config, op, args, ttl)
            {result, %{op: op, outcome: outcome(result)}}
          end)
        end

        defp outcome({:ok, _}), do: :ok
        defp outcome({:error, reason}), do: reason
      end

      defmodule Larder.Errors do
        @reasons [:not_found, :unavailable, :rejected]

        for reason <- @reasons do
          defmodule Module.concat(Larder, Macro.camelize("#{reason}_error")) do
            defexception message: "cache: #{reason}"
          end
        end

        def unwrap!({:ok, value}), do: value

        def unwrap!({:error, reason}) when reason in @reasons,
          do: raise(Module.concat(Larder, Macro.camelize("#{reason}_error")))
      end
  - id: larder-adapters
    type: code
    label: deps/larder/lib/larder/adapters.ex (the last of the library's three source files)
    content: |
      defmodule Larder.Redis do
        @mode Application.compile_env(:larder, [:redis, :mode], :single)
        @server Application.compile_env(:larder, [:redis, :server], "6.0.0")

        def capabilities do
          [:basic, :expire] ++
            if(@mode == :cluster, do: [], else: [:pipeline]) ++
            if(Version.match?(@server, ">= 6.2.0"), do: [:getdel], else: [])
        end

        def child_spec(config), do: RedisLink.child_spec(name: config.name, url: config.url, mode: @mode)

        def call(config, :many, [op, items], ttl) do
          commands = for item <- items, do: command(op, if(op == :put, do: Tuple.to_list(item), else: [item]), ttl)
          reply(RedisLink.pipeline(config.name, commands, config.timeout_ms))
        end

        def call(config, op, args, ttl),
          do: reply(RedisLink.command(config.name, command(op, args, ttl), config.timeout_ms))

        defp command(:fetch, [key], _), do: ["GET", key]
        defp command(:put, [key, value], ttl), do: ["SET", key, value, "PX", ttl]
        defp command(:delete, [key], _), do: ["DEL", key]
        defp command(:touch, [key], ttl), do: ["PEXPIRE", key, ttl]
        defp command(:take, [key], _), do: ["GETDEL", key]

        defp reply({:ok, nil}), do: {:error, :not_found}
        defp reply({:ok, value}), do: {:ok, value}
        defp reply({:error, reason}) when reason in [:timeout, :closed], do: {:error, :unavailable}
        defp reply({:error, _}), do: {:error, :rejected}
      end

      defmodule Larder.Ets do
        def capabilities, do: [:basic, :pipeline, :getdel]

        def child_spec(config) do
          start = fn ->
            :ets.new(config.name, [:named_table, :public])
            sweep(config)
          end

          %{id: config.name, start: {Task, :start_link, [start]}}
        end

        def call(config, :many, [:put, items], ttl),
          do: {:ok, for({key, value} <- items, do: call(config, :put, [key, value], ttl))}

        def call(config, :many, [op, keys], ttl), do: {:ok, for(key <- keys, do: call(config, op, [key], ttl))}
        def call(config, :fetch, [key], _), do: live(:ets.lookup(config.name, key))
        def call(config, :take, [key], _), do: live(:ets.take(config.name, key))
        def call(config, :delete, [key], _), do: {:ok, :ets.delete(config.name, key)}
        def call(config, :put, [key, value], ttl), do: {:ok, :ets.insert(config.name, {key, value, now() + ttl})}

        defp live([{_, value, until}]), do: if(until > now(), do: {:ok, value}, else: {:error, :not_found})
        defp live([]), do: {:error, :not_found}

        defp sweep(config) do
          Process.sleep(config.sweep_ms)
          :ets.select_delete(config.name, [{{:_, :_, :"$1"}, [{:"=<", :"$1", now()}], [true]}])
          sweep(config)
        end

        defp now, do: System.monotonic_time(:millisecond)
      end
  - id: shop-app
    type: config
    label: The shop's cache modules, their callers and all its Larder configuration
    content: |
      # lib/shop/caches.ex
      defmodule Shop.FXRates do
        use Larder, adapter: Larder.Redis, ttl_ms: 60_000, timeout_ms: 250, url: "redis://cache.example.com"
      end

      defmodule Shop.Sessions do
        use Larder, ttl_ms: 1_800_000
      end

      defmodule Shop.Admin.Sessions do
        use Larder, adapter: Larder.Redis, ttl_ms: 900_000, url: "redis://cache.example.com"
      end

      defmodule Shop.Auth.OAuthTokens do
        use Larder, adapter: Larder.Redis, ttl_ms: 300_000, url: "redis://auth-cache.example.com"
      end

      defmodule Shop.Catalog.SKUPrices do
        use Larder, ttl_ms: 30_000, timeout_ms: 100, url: "redis://cache.example.com"
      end

      defmodule Shop.Tax.VATIds do
        use Larder, adapter: Larder.Redis, sweep_ms: 60_000, url: "redis://tax-cache.example.com"
      end

      defmodule Shop.GeoIP do
        use Larder, adapter: Larder.Ets, spread: 100
      end

      # lib/shop/smoke.ex
      defmodule Shop.Smoke do
        alias Shop.Admin.Sessions

        def run do
          Shop.Sessions.put_many([{"a", nil}, {"b", "1"}])
          Shop.Sessions.fetch_many(["c", "d"])
          Sessions.touch!("b")
          Shop.FXRates.put("b", "2", ttl: 0)
          Sessions.take("b")
          Shop.FXRates.fetch("b")
          Shop.FXRates.delete("b")
          Shop.Sessions.take!("a")
          Shop.Sessions.put("b", "3", ttl_ms: 0)
          Shop.Sessions.fetch!("b")
          Shop.Sessions.delete("b")
        end
      end

      # config/config.exs
      import Config
      config :larder, :redis, mode: :single, server: "6.2.0"
      import_config "#{config_env()}.exs"

      # config/dev.exs
      import Config
      config :larder, :redis, server: "7.2.4"

      # config/prod.exs
      import Config
      config :larder, :redis, mode: :cluster

      # mix.exs
      {:larder, "~> 2.3", repo: "internal"}

      # mix deps
      * larder 2.3.1 (Hex package) (mix)
        locked at 2.3.1 (internal/larder)
      * redis_link 1.4.0 (Hex package) (mix)
      * telemetry 1.3.0 (Hex package) (rebar3)

      # Calls on the migration branch, each in a function of its own, with the aliases at the top of their module
      # lib/shop/checkout.ex
      alias Shop.{FXRates, Sessions}
      alias Shop.Catalog.SKUPrices, as: Prices
      alias Shop.Tax.VATIds
      C01  FXRates.fetch_many(codes)
      C02  Prices.fetch_many(skus)
      C03  Prices.put!(sku, price)
      C04  sku |> Prices.put(price, ttl_ms: 5_000, spread: 0)
      C05  Prices.touch(sku)
      C06  Sessions.take!(id)
      C07  id |> Sessions.put!(cart, ttl_ms: 60_000)
      C08  VATIds.touch(vat, ttl_ms: 9_000)
      C09  VATIds.delete!(vat)
      C10  vat |> VATIds.take()
      C11  Sessions.touch(id)
      C12  Enum.each(codes, &FXRates.touch!/1)
      C13  Prices.take_many(skus)
      C14  FXRates.put!(code, ttl_ms: 5_000)

      # lib/shop/back_office.ex
      alias Shop.Admin
      alias Shop.Admin.Sessions
      alias Shop.Auth.OAuthTokens, as: Tokens
      C15  Sessions.touch(id, ttl_ms: 60_000)
      C16  Sessions.delete_many(ids)
      C17  Shop.Sessions.delete_many(ids)
      C18  id |> Admin.Sessions.touch!(ttl_ms: 60_000)
      C19  Tokens.take!(code)
      C20  Tokens.fetch(code, timeout_ms: 50)
      C21  pairs |> Tokens.put_many()
      C22  Admin.Sessions.fetch!(id)
      C23  apply(Tokens, :put, [code, token, []])
      C24  Enum.map(ids, &Sessions.take/1)
      C25  Tokens.delete(code)
      C26  Shop.Sessions.touch!(id)

      # lib/shop/warmup.ex
      alias Shop.GeoIP
      alias Shop.FXRates, as: Prices
      alias Shop.Sessions
      C27  GeoIP.put_many(pairs)
      C28  pairs |> GeoIP.put_many(ttl_ms: 1_000)
      C29  Prices.put_many(pairs)
      C30  Prices.touch(code)
      C31  Shop.Catalog.SKUPrices.put_many(pairs)
      C32  GeoIP.fetch_many!(ips)
      C33  apply(GeoIP, :take!, [ip])
      C34  ids |> Enum.uniq() |> Sessions.fetch_many()
      C35  apply(Prices, :fetch!, [code, "1.00"])
      C36  Prices.take(code)
      C37  GeoIP.delete_many(ips)
      C38  Shop.Catalog.SKUPrices.touch!(sku)

      # lib/shop/invoices.ex
      alias Shop.{Catalog, Tax}
      alias Shop.Admin.Sessions, as: Staff
      alias Shop.GeoIP, as: Tokens
      alias Shop.Sessions
      C39  Tax.VATIds.fetch!(vat)
      C40  vats |> Tax.VATIds.fetch_many()
      C41  Catalog.SKUPrices.delete_many(skus)
      C42  Staff.touch!(id)
      C43  Tokens.touch(ip, ttl_ms: 5_000)
      C44  ips |> Tokens.fetch_many()
      C45  sku |> Catalog.SKUPrices.take!()
      C46  Enum.each(skus, &Catalog.SKUPrices.delete!/1)
      C47  id |> Staff.put(user, ttl_ms: 900_000)
      C48  apply(Staff, :touch, [id, []])
      C49  id |> Sessions.take(timeout_ms: 50)
      C50  vat |> Tax.VATIds.put!(name)
      C51  Enum.reduce(ids, [], &Staff.touch!/2)
      C52  Staff.put_many(pairs)
      C53  Tokens.put(ip, country, ttl_ms: 1_000)
      C54  apply(Sessions, :put_many, [pairs])

      # deploy/production.env, proposed (names only)
      V01  LARDER_REDIS_MODE
      V02  LARDER_SKU_PRICES_URL
      V03  LARDER_SKU_PRICES_TIMEOUT_MS
      V04  LARDER_GEO_IP_SPREAD
      V05  LARDER_GEO_IP_TIMEOUT_MS
      V06  LARDER_VAT_IDS_URL
      V07  LARDER_GEO_IP_SWEEP_MS
      V08  LARDER_ADMIN_SESSIONS_URL
      V09  LARDER_GEOIP_SWEEP_MS
      V10  LARDER_VAT_IDS_SWEEP_MS
      V11  LARDER_VAT_IDS_TIMEOUT
      V12  LARDER_O_AUTH_TOKENS_TIMEOUT_MS
      V13  LARDER_SESSIONS_TTL_MS
      V14  LARDER_FX_RATES_URL
      V15  LARDER_FXRATES_TIMEOUT_MS
      V16  LARDER_FX_RATES_SWEEP_MS
      V17  LARDER_SESSIONS_SWEEP_MS
      V18  LARDER_VATIDS_TIMEOUT_MS
      V19  LARDER_SKU_PRICES_SWEEP_MS
      V20  LARDER_SESSIONS_TIMEOUT_MS
      V21  LARDER_AUTH_O_AUTH_TOKENS_URL
      V22  LARDER_OAUTH_TOKENS_URL
  - id: dependency-docs
    type: spec
    label: From the documentation of Larder's two dependencies
    content: |
      RedisLink 1.4
      command(name, command, timeout_ms) and pipeline(name, commands, timeout_ms) return {:ok, reply} or
      {:error, reason}, and never raise or exit. A nil reply is {:ok, nil}. The reason is :timeout when the server
      does not answer in time, :closed when there is no connection, or {:server, message}. RedisLink reads no
      environment variables and emits no telemetry. It sends commands as given, and returns Redis's replies as
      strings, integers, lists or nil.

      telemetry 1.3
      span(prefix, start_metadata, fun) emits prefix ++ [:start] with start_metadata, and calls fun, which returns
      {result, stop_metadata}. It then emits prefix ++ [:stop] with stop_metadata and a duration measurement, and
      returns result. If fun raises, it emits prefix ++ [:exception] instead. Each event's metadata also has a
      telemetry_span_context.
  - id: larder-wiki
    type: note
    label: Platform wiki, "Larder quick start"
    content: |
      Add `use Larder` to a module and put the module in your supervision tree. You get fetch, put, delete, touch
      and take, with raising and batch variants in the usual Elixir style.

          Prices.put("sku-1", "9.99", ttl_ms: 5_000)
          Prices.fetch!("sku-1")
          Prices.put_many([{"sku-1", "9.99"}, {"sku-2", "4.50"}])
          Prices.touch("sku-1", ttl_ms: 30_000)

      Hot keys: set `spread: 10` so that entries written together do not expire together, and `grace_ms: 10_000`
      to keep answering while the loader runs.

      Operations: settings can be changed without a build through LARDER_<CACHE>_<OPTION>, for example
      LARDER_PRICES_URL. The shared dashboard has panels for hits, misses and evictions.
  - id: larder-changelog
    type: note
    label: CHANGELOG.md on Larder's main branch
    content: |
      Unreleased
      - Add the :grace_ms and :loader options.
      - Emit [:larder, cache, :evict] from the sweeper.

      2.3.1
      - Entries that have expired but are not yet swept are no longer returned.

      2.3.0
      - Replace :jitter_ms with :spread, which is relative to the TTL.
      - Add take.

      2.0.0
      - Wrap every call in a telemetry span, in place of the single events of 1.x.
      - Generate the exception modules from the adapters' error reasons.

      1.6.0
      - Add Larder.TimeoutError and the [:larder, :miss] event.
  - id: pairing-log
    type: log
    label: A coding agent's session on the shop's migration branch
    content: |
      $ iex -S mix
      iex(1)> Shop.FXRates.put_many([{"EUR", "1.08"}, {"GBP", "1.27"}])
      {:ok, ["OK", "OK"]}
      iex(2)> Shop.FXRates.put("CHF", "1.12", ttl_ms: 5_000)
      {:ok, "OK"}
      iex(3)> Shop.FXRates.put!("JPY", "0.0064")
      "OK"
      iex(4)> Shop.FXRates.touch("EUR")
      {:ok, 1}

      $ grep -rn "def take" deps/larder/lib
      $ grep -rn "UnavailableError\|TimeoutError" deps/larder/lib

      agent: Batch writes, per-call TTLs, raising variants and touch all work. My plan:
        - refresh rates with put_many/1, and use put!/3 for the volatile pairs
        - slide sessions with Shop.Sessions.touch/2
        - take is in the changelog but I found no definition, so use fetch! and then delete
        - the grep found no exception for timeouts, so rescue RuntimeError
        - count misses on [:larder, :f_x_rates, :miss]
        - put LARDER_FXRATES_TIMEOUT and LARDER_FXRATES_TTL_MS in the runbook
