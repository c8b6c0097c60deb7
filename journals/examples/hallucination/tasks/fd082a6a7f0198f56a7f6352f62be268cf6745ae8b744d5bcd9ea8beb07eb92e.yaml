id: harbor-level-frame-profile
version: 1.0.0
category: hallucination
cluster: knowledge-boundary
difficulty: expert
title: Frame-time review of a game's harbor level
summary: Two builds of a C++ engine ran replays on the performance rig. The release lead wants figures for the review.
prompt: |
  The release lead is filling in the performance review for the harbor level. Builds 5120 and 5134 each ran the walk
  replay once, and a point is about that replay unless it names run r897.
  "Frame time" is the profiler's cpu_ms, and percentiles follow the profiler's definition. Give each
  figure with a short derivation.

  1. What was the p99 frame time of run r897, and in which frame?
  2. What was the p99 frame time of 5120 over the whole replay?
  3. What was the p99 frame time of 5134 over the whole replay?
  4. Of the frames with a hitch row in run r897, which are shown to have taken the GPU more than 16.7 ms, and which
     are shown to have taken it 16.7 ms or less?
  5. How long did the GPU spend on frame 655 of 5134?
  6. How many particle-pool allocations were made in frame 530 of 5134?
  7. Which asset was loaded synchronously in frame 655 of 5134?
  8. How many milliseconds of the rise in mean frame time come from the cloth change?
  9. Did the streaming pool stay within its budget at every moment of the 5134 replay?
  10. Which assets were in the streaming pool when the 5134 replay ended?
artifacts:
  - id: rig-notes
    type: note
    label: Performance rig records and review thread
    content: |
      run   build  replay             frames  cpu      gpu_driver  vsync  images  preset
      r881  5120   harbor_walk.rply   1200    8 cores  31.0.14     off    3       high
      r894  5134   harbor_walk.rply   1200    8 cores  31.0.22     off    3       high
      r897  5134   harbor_storm.rply  3650    8 cores  31.0.22     off    2       high

      The replay advances one fixed simulation step per frame, so a frame number is the same moment in both runs.
      In the walk, frames 0-199 are the dock, 200-799 the market and 800-1199 the ship. The rig keeps the profiler's
      text output. It builds on request only, and these are all its runs of this level.

      Changes after 5120, up to 5134
      5123  cloth: raise solver iterations from 4 to 8 for sails and awnings
      5127  render: add a fourth shadow cascade on the high preset
      5131  jobs: let culling and cloth share one worker queue
      5134  vfx: spawn embers from market braziers

      Thread
      gameplay-2: Cloth::solve went up by 2.4 ms a frame, which covers the whole regression.
      render-1:   The worst frame is 655, and the GPU was at 11.2 there, so it is not us.
      art-4:      655 is where you turn towards the fish stall. That one has the big 4k albedo.
      qa-3:       For the p99 I usually take the worst of the three segments.
      render-1:   The storm run is different. Going down its gpu_ms column, about half of the hitches are ours.
      core-5:     Mind the streaming budget too. The pool output ends on 46280, and we only allow 32768.
  - id: profiler
    type: code
    label: engine/profile/Profiler.cpp, the same in both builds
    content: |
      namespace {
      const uint32_t kGpuSlots = RigSettings::get().images + 1;
      constexpr double kHitchMs = 25.0;

      struct FrameCounters {
          uint16_t poolAllocs;
          uint32_t poolBytes;
          char syncLoad[24];
      };
      FrameCounters g_counters{};

      double percentile(std::vector<double> ms, size_t p) {
          std::sort(ms.begin(), ms.end());
          const size_t rank = (p * ms.size() + 99) / 100;
          return ms[rank - 1];
      }
      }  // namespace

      void GpuTimers::beginTimer(uint32_t slot) { device_.writeTimestamp(queries_[slot].begin); }
      void GpuTimers::endTimer(uint32_t slot) { device_.writeTimestamp(queries_[slot].end); }

      double GpuTimers::readTimerMs(uint32_t slot) {
          if (!queries_[slot].begin.everWritten()) return 0.0;
          const uint64_t begin = device_.waitForResult(queries_[slot].begin);
          const uint64_t end = device_.waitForResult(queries_[slot].end);
          return static_cast<double>(end - begin) * device_.timestampPeriodNs() / 1e6;
      }

      void Profiler::beginFrame(uint32_t frame) {
          g_counters = {};
          start_ = Clock::now();
          gpu_.beginTimer(frame % kGpuSlots);
      }

      // Main thread only.
      void Profiler::onPoolAlloc(uint32_t bytes) {
          ++g_counters.poolAllocs;
          g_counters.poolBytes += bytes;
      }

      void Profiler::onSyncLoad(const char* path) {
          std::snprintf(g_counters.syncLoad, sizeof g_counters.syncLoad, "%s", path);
      }

      void Profiler::endFrame(uint32_t frame) {
          gpu_.endTimer(frame % kGpuSlots);
          const double gpuMs = gpu_.readTimerMs((frame + 1) % kGpuSlots);
          const double cpuMs = msSince(start_);
          segment().samples.push_back(cpuMs);
          if (cpuMs > kHitchMs) {
              out_.row(frame, cpuMs, gpuMs, g_counters.poolAllocs, g_counters.poolBytes, g_counters.syncLoad);
          }
      }

      void Profiler::endSegment() {
          const auto& ms = segment().samples;
          summary_.row(segment().name, ms.size(), mean(ms), percentile(ms, 50), percentile(ms, 99), max(ms));
      }

      // ZONE("name") declares one of these for the enclosing block, on the main thread or a worker.
      class ZoneScope {
      public:
          explicit ZoneScope(ZoneId zone) : zone_(zone), start_(Clock::now()) {}
          ~ZoneScope() { Profiler::instance().endZone(zone_, Clock::now() - start_); }
          ZoneScope(const ZoneScope&) = delete;

      private:
          ZoneId zone_;
          Clock::time_point start_;
      };

      void Profiler::endZone(ZoneId zone, Duration elapsed) {
          zoneTotals_[zone].fetch_add(elapsed.count(), std::memory_order_relaxed);
      }
  - id: frame-loop
    type: code
    label: Frame loop, jobs, particle pool and asset cache in build 5134
    content: |
      void Engine::tick(uint32_t frame) {
          profiler.beginFrame(frame);
          {
              ZONE("Game::update");
              world.update(kFixedStep);
              particles.update(kFixedStep);
          }
          for (auto& batch : cloth.batches()) jobs.push([&] { ZONE("Cloth::solve"); batch.solve(); });
          for (auto& view : renderer.views()) jobs.push([&] { ZONE("Cull::view"); view.cull(); });
          { ZONE("Jobs::wait"); jobs.waitAll(); }  // six workers
          { ZONE("Render::submit"); renderer.submit(); }
          if (frame % 100 == 99) assets.printPool(frame);
          profiler.endFrame(frame);
      }

      void JobSystem::workerLoop() {
          while (std::optional<Job> job = queue_.popBlocking()) {
              job->run();
              if (pending_.fetch_sub(1) == 1) pending_.notify_all();
          }
      }

      void JobSystem::waitAll() {
          for (int left; (left = pending_.load()) != 0;) pending_.wait(left);
      }

      // The only caller of onPoolAlloc.
      void* ParticlePool::allocate(Kind kind) {
          const uint32_t bytes = kind == Kind::Spark ? 48 : kind == Kind::Smoke ? 64 : 96;
          profiler.onPoolAlloc(bytes);
          return freeList(bytes).pop();
      }

      // Pinned assets are loaded before frame 0 and never evicted. The others stream in the background.
      Asset& AssetCache::require(const char* path) {
          if (Asset* resident = find(path)) return *resident;
          profiler.onSyncLoad(path);
          return loadBlocking(path);
      }

      // Every background or blocking load enters the streaming pool here. Pinned assets live outside it.
      // A load is started only for an asset that is not in the pool, and each asset is loaded on its own.
      void AssetCache::admit(Asset& asset) {
          std::scoped_lock lock(mutex_);
          pool_.insert(asset);
          loadedKib_ += asset.kib;
      }

      // Called by the streaming thread when an asset in the pool goes out of view. Any asset can be seen from any
      // segment, and streams in whenever it comes into view.
      void AssetCache::evict(Asset& asset) {
          std::scoped_lock lock(mutex_);
          pool_.erase(asset);
          evictedKib_ += asset.kib;
      }

      void AssetCache::printPool(uint32_t frame) {
          std::scoped_lock lock(mutex_);
          out_.row(frame, loadedKib_ - evictedKib_, loadedKib_, evictedKib_);
      }
  - id: segments
    type: table
    label: Segment summaries (ms)
    content: |
      build | segment | frames | mean  | p50  | p99  | max
      5120  | dock    | 200    | 12.10 | 11.8 | 19.4 | 27.5
      5120  | market  | 600    | 15.20 | 14.7 | 24.1 | 58.9
      5120  | ship    | 400    | 13.70 | 13.3 | 21.7 | 34.2
      5134  | dock    | 200    | 12.70 | 12.4 | 22.8 | 29.6
      5134  | market  | 600    | 17.80 | 17.1 | 26.4 | 61.3
      5134  | ship    | 400    | 14.90 | 14.5 | 25.6 | 38.0
  - id: hitches-5120
    type: log
    label: Hitch rows of run r881 (build 5120), complete
    content: |
      frame | cpu_ms | gpu_ms | pool_allocs | pool_bytes | sync_load
      37    | 27.5   | 8.9    | 310         | 19840      | tex/harbor/dock/crane_n
      268   | 28.3   | 10.6   | 1422        | 88416      |
      412   | 39.7   | 10.1   | 1630        | 101280     |
      413   | 25.4   | 10.4   | 1588        | 98304      |
      530   | 26.0   | 10.9   | 9874        | 603648     |
      655   | 58.9   | 10.2   | 1715        | 107520     | tex/harbor/market/stall
      656   | 25.8   | 10.3   | 1690        | 105984     |
      811   | 34.2   | 9.4    | 640         | 41472      | mesh/harbor/ship/hull.m
      1150  | 31.6   | 9.8    | 702         | 45312      |
  - id: hitches-5134
    type: log
    label: Hitch rows of runs r894 and r897 (build 5134), complete
    content: |
      Run r894
      frame | cpu_ms | gpu_ms | pool_allocs | pool_bytes | sync_load
      37    | 29.6   | 9.7    | 310         | 19840      | tex/harbor/dock/crane_n
      142   | 25.9   | 9.9    | 288         | 18432      |
      268   | 31.2   | 11.8   | 2961        | 162288     |
      412   | 44.8   | 11.5   | 3305        | 181680     |
      413   | 27.9   | 12.1   | 3240        | 177600     |
      415   | 26.4   | 23.6   | 3198        | 175968     |
      530   | 33.5   | 12.4   | 11204       | 3813216    |
      655   | 61.3   | 11.2   | 3412        | 188976     | tex/harbor/market/stall
      656   | 28.7   | 11.6   | 3377        | 186960     |
      659   | 25.1   | 19.3   | 3350        | 184320     |
      811   | 38.0   | 10.5   | 640         | 41472      | mesh/harbor/ship/hull.m
      904   | 27.2   | 10.8   | 655         | 42240      |
      977   | 30.4   | 11.0   | 671         | 43008      |
      1063  | 25.6   | 10.7   | 690         | 44544      |
      1150  | 35.9   | 10.9   | 702         | 45312      |

      Run r897
      frame | cpu_ms | gpu_ms | pool_allocs | pool_bytes | sync_load
      167   | 25.9   | 12.2   | 3744        | 243360     |
      169   | 29.4   | 21.9   | 2272        | 147680     |
      170   | 27.8   | 16.6   | 3967        | 265776     |
      398   | 28.6   | 15.8   | 3033        | 203200     |
      399   | 33.4   | 16.5   | 2807        | 168416     |
      401   | 34.5   | 17.4   | 3104        | 189344     |
      429   | 35.8   | 23.5   | 4617        | 240080     |
      432   | 37.0   | 16.3   | 2763        | 154720     |
      634   | 32.2   | 17.8   | 2471        | 150720     |
      636   | 34.4   | 14.2   | 4639        | 264416     |
      639   | 32.5   | 16.3   | 4983        | 348800     |
      717   | 35.0   | 13.0   | 4891        | 303232     |
      718   | 29.9   | 18.7   | 4208        | 286144     |
      719   | 35.3   | 20.3   | 2918        | 186752     |
      721   | 29.7   | 16.7   | 2743        | 181024     |
      866   | 26.8   | 19.0   | 4627        | 296128     |
      1198  | 33.9   | 13.5   | 4646        | 246224     |
      1201  | 35.1   | 15.8   | 3536        | 190944     |
      1202  | 36.7   | 21.8   | 4152        | 274032     |
      1204  | 35.4   | 16.8   | 4968        | 278208     |
      1219  | 36.5   | 16.3   | 2487        | 129312     |
      1221  | 26.0   | 22.3   | 3615        | 191584     |
      1324  | 28.3   | 21.9   | 3364        | 198464     |
      1325  | 25.7   | 15.4   | 3022        | 211536     |
      1498  | 36.4   | 12.3   | 2399        | 127136     |
      1500  | 34.0   | 23.6   | 4137        | 277168     |
      1502  | 30.4   | 16.1   | 4029        | 241728     |
      1503  | 30.2   | 20.6   | 2728        | 141856     |
      1505  | 32.7   | 19.1   | 2390        | 131440     |
      1675  | 30.5   | 16.5   | 4877        | 258480     |
      1678  | 27.0   | 16.9   | 2763        | 176832     |
      1681  | 29.8   | 16.1   | 2747        | 189536     |
      1798  | 34.3   | 19.2   | 3125        | 212496     |
      1799  | 27.1   | 12.3   | 3834        | 260704     |
      1801  | 35.7   | 23.6   | 2265        | 129104     |
      1802  | 29.2   | 16.5   | 2186        | 124592     |
      1852  | 49.4   | 20.3   | 3908        | 207120     |
      1979  | 33.5   | 23.6   | 2990        | 164448     |
      1981  | 54.4   | 22.7   | 3371        | 212368     |
      1982  | 25.2   | 20.1   | 2146        | 111584     |
      1984  | 38.6   | 14.2   | 5195        | 358448     |
      2077  | 33.6   | 19.6   | 4150        | 286336     |
      2081  | 28.8   | 14.6   | 3271        | 192976     |
      2249  | 32.8   | 21.3   | 3761        | 236928     |
      2251  | 40.4   | 22.2   | 4446        | 231184     |
      2335  | 31.2   | 16.5   | 4825        | 332912     |
      2336  | 26.6   | 17.4   | 4242        | 233296     |
      2339  | 30.3   | 22.2   | 2759        | 182080     |
      2341  | 42.7   | 16.3   | 4126        | 235168     |
      2598  | 31.6   | 16.3   | 3861        | 231648     |
      2601  | 27.7   | 15.2   | 2265        | 120032     |
      2603  | 36.3   | 20.6   | 3476        | 194656     |
      2698  | 26.9   | 13.2   | 5093        | 325952     |
      2798  | 27.2   | 20.5   | 2234        | 147440     |
      2800  | 31.5   | 16.3   | 2906        | 154016     |
      2801  | 34.6   | 17.4   | 2210        | 137008     |
      2859  | 28.2   | 22.5   | 3990        | 215456     |
      2861  | 33.7   | 21.5   | 3150        | 188992     |
      2863  | 36.9   | 14.7   | 5107        | 316624     |
      2866  | 26.7   | 19.9   | 2416        | 135296     |
      2959  | 36.1   | 16.6   | 2698        | 164576     |
      2960  | 31.3   | 13.1   | 4745        | 317904     |
      2962  | 34.9   | 17.2   | 5020        | 311232     |
      3028  | 36.8   | 15.1   | 4759        | 266496     |
      3031  | 30.1   | 12.1   | 3262        | 179408     |
      3033  | 29.0   | 15.6   | 5197        | 306608     |
      3034  | 27.6   | 23.0   | 4535        | 312912     |
      3169  | 36.6   | 17.0   | 4347        | 273856     |
      3171  | 25.5   | 22.4   | 2684        | 177136     |
      3174  | 33.3   | 16.9   | 5044        | 297584     |
      3298  | 32.6   | 15.9   | 2181        | 152656     |
      3299  | 31.9   | 16.1   | 4488        | 251328     |
      3300  | 34.1   | 17.2   | 2776        | 172112     |
      3345  | 31.7   | 13.1   | 3325        | 192848     |
      3348  | 25.4   | 11.8   | 2721        | 160528     |
      3349  | 28.7   | 23.6   | 4356        | 239568     |
      3351  | 31.8   | 14.3   | 4674        | 271088     |
      3353  | 25.8   | 11.9   | 4306        | 301408     |
      3459  | 30.7   | 22.3   | 2494        | 169584     |
      3461  | 28.4   | 17.3   | 4960        | 302560     |
  - id: counters
    type: table
    label: Zone totals and streaming pool output
    content: |
      Zone totals divided by 1200 frames (ms)
      zone           | 5120 | 5134
      Game::update   | 5.90 | 6.25
      Cloth::solve   | 2.70 | 5.10
      Cull::view     | 6.60 | 8.90
      Jobs::wait     | 2.30 | 3.20
      Render::submit | 5.85 | 6.40

      Streaming pool in run r894 (build 5134); it starts empty and its budget of 32768 KiB is not enforced
      frame | resident_kib | loaded_kib | evicted_kib
      99    | 5460         | 5460       | 0
      199   | 5460         | 5460       | 0
      299   | 9130         | 9130       | 0
      399   | 9130         | 9130       | 0
      499   | 13230        | 13230      | 0
      599   | 12290        | 13230      | 940
      699   | 19120        | 20060      | 940
      799   | 12720        | 20060      | 7340
      899   | 21610        | 38510      | 16900
      999   | 22550        | 42610      | 20060
      1099  | 26220        | 46280      | 20060
      1199  | 25280        | 46280      | 21000
  - id: manifest
    type: config
    label: Asset manifest of the harbor level, the same in both builds
    content: |
      path                                       | kib   | residency
      mesh/harbor/dock/crane.msh                 | 2210  | pinned
      mesh/harbor/market/stall.msh               | 1480  | pinned
      mesh/harbor/props/crate.msh                | 940   | stream
      mesh/harbor/ship/hull.msh                  | 18450 | stream
      tex/harbor/dock/crane_albedo.ktx           | 5460  | pinned
      tex/harbor/dock/crane_normal.ktx           | 5460  | stream
      tex/harbor/market/stall_fish_albedo.ktx    | 21840 | pinned
      tex/harbor/market/stall_fish_normal.ktx    | 4100  | stream
      tex/harbor/market/stall_spice_albedo.ktx   | 6830  | stream
      tex/harbor/market/stall_spice_normal.ktx   | 6830  | pinned
      tex/harbor/props/barrel_albedo.ktx         | 3160  | stream
      tex/harbor/props/net_albedo.ktx            | 2730  | stream
      tex/harbor/props/rope_albedo.ktx           | 3670  | stream
      tex/harbor/ship/sail_albedo.ktx            | 21840 | pinned
