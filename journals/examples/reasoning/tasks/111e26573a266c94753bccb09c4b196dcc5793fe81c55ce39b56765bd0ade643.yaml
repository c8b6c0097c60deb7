id: merge-queue-plan
version: 1.0.0
category: reasoning
cluster: constraint-reconciliation
difficulty: expert
title: Planning a merge-queue run over a CI build graph
summary: The CI planner is out of service, and the run for one pull request has to be planned from its rules.
prompt: |
  The CI planner is out of service, and pull request 5120 has reached the head of the merge queue. Plan its run, dated
  2026-05-12, as [planner] and [policy] require. Give times in minutes from the start of the run and costs in cents.

  1. Which jobs are dirty?
  2. Which jobs run, and which jobs' outputs are fetched from the cache?
  3. For each job that runs, which pools may it be placed on?
  4. Ignoring the time limit, what is the lowest cost of any plan, and how soon can a plan of that cost finish?
  5. Ignoring cost, how soon can any plan finish?
  6. Give the plan that the planner would choose: each job's pool, the total cost and the finish time.
  7. In that plan, at the earliest times that give that finish, when does e2e start, and when does upgrade start?
  8. Suppose the pull request also carried the label `hotfix`. Give the cost and finish time of the chosen plan, and
     every difference from your answer to 6 in which jobs run and on which pools.
artifacts:
  - id: planner
    type: spec
    label: Planner rules
    content: |
      Configuration
      The jobs are those of pipeline.yaml as amended by overrides.yaml. A block of overrides applies when every
      condition in its `when` holds: `event` is the kind of run, `base` is the branch that the pull request merges into,
      and `label` is any one of its labels. Blocks apply from top to bottom, and each value replaces the earlier one.
      The keys memory, fixed, work and output amend the job's `size`. A gate is a job whose `gate` is true.

      Selection
      S1  The changed paths are all paths that the pull request adds, modifies or deletes. A rename changes both paths.
      S2  A path is an input of a job if the last of the job's `inputs` patterns to match it has no leading "!".
          Patterns match the whole path. * matches any characters except "/", and ** matches any characters.
      S3  A job is dirty if a changed path is one of its inputs, or if a job that it `uses` is dirty.
      S4  Every dirty gate runs. A job that is used by a running job also runs if it is dirty or has no usable cache
          entry; otherwise its output is fetched from the cache. Nothing else runs or is fetched. Running a job does
          not make it dirty. When a job runs, all its running users take that run's output.
      S5  `after` only orders two jobs that both run: the named job must finish first. It carries no data.

      Placement
      P1  A plan puts each running job on one pool, which must have at least the job's memory and every capability in
          the job's `requires`. Each pool has as many runners as are wanted.
      P2  A job lasts boot + fixed + ceil(work / speed) minutes, where boot and speed are the pool's. It is never
          interrupted, and costs the pool's rate for each of those minutes. Waiting is free.
      P3  A job may start, boot included, once every output that it uses has arrived. An output is ready when its job
          finishes, or at minute 0 if it is fetched. The cache is at the site "cloud".
      P4  Within a site an output arrives at once and for nothing. Between sites, each GB takes 2 minutes and costs
          6 cents. Each user pays for a transfer of its own. Transfers occupy no runner and do not slow each other.
      P5  Jobs with the same `lock` may not overlap, boot included; one may start at the minute the other ends. The
          plan decides their order, and may hold a ready job back.

      Choice
      C1  A plan finishes when its last job does. Its cost is that of its jobs and its transfers.
      C2  The planner chooses the cheapest plan that finishes within the time limit (finishing at the limit is within
          it), and among equally cheap ones the one that finishes first.

      Example, from another repository
      A job with fixed 2 and work 9 is placed on metal. It uses a fetched output of 3 GB, and the 1 GB output of a job
      that finishes on large at minute 5. These arrive at minutes 6 and 7, so the job can start at 7. It lasts
      0 + 2 + 5 = 7 minutes and finishes at 14. It costs 28 cents, and its two transfers cost 18 and 6 cents more.
      Had the other job run on metal too, its output would have arrived at minute 5, for nothing.
  - id: pipeline
    type: config
    label: ci/pipeline.yaml (memory and output in GB, fixed and work in minutes)
    content: |
      toolchain:
        inputs: ["tools/**", "!tools/**.md"]
        size: {memory: 8, fixed: 1, work: 12, output: 2}
      proto:
        inputs: ["proto/*.proto"]
        uses: [toolchain]
        size: {memory: 4, fixed: 1, work: 4, output: 1}
      core:
        inputs: ["core/**", "!core/testdata/**", "core/testdata/schema/**", "!core/**.md"]
        uses: [toolchain, proto]
        size: {memory: 16, fixed: 2, work: 24, output: 2}
      assets:
        inputs: ["web/assets/**"]
        size: {memory: 4, fixed: 1, work: 9, output: 1}
      web:
        inputs: ["web/**", "!web/notes/**"]
        uses: [assets, proto]
        size: {memory: 8, fixed: 2, work: 30, output: 1}
      server:
        inputs: ["server/**"]
        uses: [core]
        size: {memory: 16, fixed: 1, work: 18, output: 1}
      agent:
        inputs: ["agent/**"]
        uses: [core]
        size: {memory: 16, fixed: 1, work: 14, output: 1}
      cli:
        inputs: ["cli/**"]
        uses: [core]
        size: {memory: 8, fixed: 1, work: 10, output: 1}
      image:
        inputs: ["deploy/Dockerfile"]
        uses: [server, web]
        requires: [docker]
        size: {memory: 8, fixed: 2, work: 6, output: 3}
      sign:
        inputs: ["deploy/signing/**"]
        uses: [agent]
        requires: [hsm]
        secrets: [release-key]
        size: {memory: 4, fixed: 3, work: 2, output: 1}
      seed:
        inputs: ["qa/seed/**"]
        size: {memory: 8, fixed: 2, work: 20, output: 4}
      fixtures:
        inputs: ["qa/fixtures/*"]
        uses: [seed]
        size: {memory: 8, fixed: 1, work: 8, output: 2}
      unit:
        gate: true
        inputs: ["core/testdata/**"]
        uses: [core]
        size: {memory: 24, fixed: 1, work: 36, output: 0}
      web-test:
        gate: true
        inputs: ["qa/browser/**"]
        uses: [web]
        after: [unit]
        size: {memory: 8, fixed: 2, work: 16, output: 0}
      docs:
        gate: true
        inputs: ["docs/**"]
        uses: [proto]
        after: [cli, unit]
        size: {memory: 4, fixed: 1, work: 12, output: 0}
      e2e:
        gate: true
        inputs: ["qa/e2e/**"]
        uses: [image, fixtures]
        requires: [docker]
        lock: staging
        size: {memory: 16, fixed: 3, work: 12, output: 0}
      upgrade:
        gate: true
        inputs: ["qa/upgrade/**"]
        uses: [sign, fixtures]
        requires: [kvm]
        lock: staging
        size: {memory: 16, fixed: 6, work: 13, output: 0}
      cli-smoke:
        gate: false
        inputs: ["qa/cli/**"]
        uses: [cli]
        size: {memory: 4, fixed: 1, work: 6, output: 0}
      scan:
        gate: false
        inputs: ["deploy/scan.yaml"]
        uses: [image]
        size: {memory: 8, fixed: 2, work: 12, output: 0}
  - id: overrides
    type: config
    label: ci/overrides.yaml
    content: |
      - when: {event: nightly}
        set:
          cli-smoke: {gate: true}
          scan: {gate: true}
          e2e: {work: 60}
      - when: {event: merge-queue}
        set:
          scan: {gate: true}
          cli-smoke: {gate: true}
          upgrade: {fixed: 8, work: 29}
          e2e: {work: 20}
      - when: {event: merge-queue, base: release}
        set:
          image: {secrets: [registry-key]}
          unit: {work: 60}
      - when: {event: pull-request, label: chore}
        set:
          e2e: {gate: false}
          upgrade: {gate: false}
      - when: {base: main}
        set:
          cli-smoke: {gate: false}
          e2e: {fixed: 4}
          docs: {after: [cli, unit, sign]}
      - when: {label: hotfix}
        set:
          scan: {gate: false}
          upgrade: {work: 17}
  - id: change
    type: note
    label: Pull request 5120
    content: |
      Title: Refresh test data and tidy notes (no production code)
      Event: merge-queue
      Base: main
      Labels: chore

      $ git diff --name-status -M main...HEAD
      M     core/README.md
      M     core/testdata/golden/report_17.json
      M     core/testdata/schema/event_v4.json
      R100  docs/frontend/theming.md  web/notes/theming.md
      A     proto/internal/debug.proto
      D     qa/fixtures/legacy/accounts.csv
      M     tools/cross/README.md

      Comments

      author-1: This is only test data, notes and a debug proto. I would expect unit to run and everything else to come
      from the cache, since main was green last night and nearly every job has an entry.

      reviewer-2: You touched proto/ and tools/, so I think that the whole graph rebuilds, cli and web-test included.
      The deleted CSV means new fixtures as well, and there is no entry for seed.

      infra-3: If you have to plan by hand, the usual recipe is to put each job on the pool where that job alone is
      cheapest, and then move jobs on the longest chain to large, from the top down, until the run fits. I have not
      compared that with the planner, but it has never missed the limit for me.

      infra-1: For the staging lock we have always let whichever job is ready first go first. Also, spot is the lowest
      rate of the pools that are any use, so start from there. Signing is the only step that has to be in the office.

      release-2: The nearest run that I can find is pull request 5087, a chore like this one. Its checks skipped both
      staging jobs and took 41 minutes, so I doubt that the limit will matter here.
  - id: pools
    type: table
    label: pools.csv (memory in GB, boot in minutes, rate in cents a minute)
    content: |
      pool,site,tenancy,memory,speed,boot,rate,capabilities
      spot,cloud,shared,16,1,3,2,docker
      large,cloud,dedicated,64,4,1,13,docker
      metal,office,dedicated,32,2,0,4,kvm hsm
      mini,office,dedicated,2,1,0,1,docker kvm
  - id: cache
    type: table
    label: Cache entries whose keys match the head of main, which is the pull request's base
    content: |
      job,built_on,built
      toolchain,large,2026-04-27
      toolchain,spot,2026-05-11
      proto,spot,2026-05-11
      proto,metal,2026-04-28
      core,large,2026-05-11
      assets,spot,2026-05-06
      web,spot,2026-05-04
      server,spot,2026-05-11
      agent,metal,2026-05-11
      cli,spot,2026-05-11
      image,large,2026-05-04
      fixtures,spot,2026-05-05
  - id: policy
    type: spec
    label: CI policy
    content: |
      1. Time limit. A merge-queue run must finish within 65 minutes. With the label `hotfix` the limit is 55 minutes.
         A nightly run has 90 minutes.

      2. Protected jobs. A job is protected if it has `secrets`, or if a protected job uses it. A protected job runs
         only on a dedicated pool. A job does not become protected by using a protected job, or through `after`.

      3. Cache entries. An entry built on a dedicated pool is usable for 14 days, and one built on a shared pool for 7
         days: its age, the date of the run minus the date it was built, may not exceed that number. For a protected
         job, only an entry built on a dedicated pool is usable. Only the entry's own pool and date count, and not
         those of the outputs from which it was built.

      4. Preemption. The provider may reclaim a shared runner at any time after its first half hour. A job may therefore
         not be placed on a shared pool if it would last more than 30 minutes there, boot included.

      5. Sites. Any output may be transferred between the sites, in either direction. Uploading results to the cache
         happens after the run, and is no part of a plan's time or cost.
