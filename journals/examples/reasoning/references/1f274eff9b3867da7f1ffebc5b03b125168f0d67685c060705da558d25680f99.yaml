id: merge-queue-plan
version: 1.0.0
expectedResolution: |
  The blocks for merge-queue and for base main apply: scan is a gate and cli-smoke is not, upgrade has fixed 8 and work
  29, e2e has fixed 4 and work 20, and docs also comes after sign [overrides]. The limit is 65 minutes [policy].
  1. core, server, agent, cli, image, sign, unit, docs, e2e, upgrade, cli-smoke, scan. The schema file is included again
     by core's third pattern, and the rename's old path dirties docs. The other paths match no pattern, or a "!" one
     last, or only dirty unit [pipeline, change].
  2. Run: toolchain, core, web, server, agent, image, sign, unit, docs, e2e, upgrade, scan. Fetched: proto, assets,
     fixtures. sign protects agent, core, proto and toolchain. toolchain's dedicated entry is 15 days old and its other
     entry is shared; proto's dedicated entry is exactly 14 days old. web's shared entry is 8 days old, and fixtures' is
     exactly 7. web runs but is clean, so web-test does not run. Nothing that runs uses cli or seed [cache, policy].
  3. toolchain large/metal, core large/metal, web large/metal, server spot/large/metal, agent large/metal, image
     spot/large, sign metal, unit large/metal, docs spot/large/metal, e2e spot/large, upgrade metal, scan
     spot/large/metal. web would last 35 minutes on spot, unit needs 24 GB, and mini has too little memory for any job.
  4. 592 cents, minute 83. image, docs, e2e and scan are on spot and the rest on metal. upgrade runs 33-56, e2e 56-83.
  5. Minute 59. toolchain, core and agent on large end at 20; a transfer and sign end at 26; upgrade runs 26-49 and e2e
     on large 49-59. Putting e2e first ties: e2e 26-36, upgrade 36-59.
  6. toolchain large, core large, web metal, server spot, agent metal, image spot, sign metal, unit metal, docs spot,
     e2e large, upgrade metal, scan spot; 782 cents, minute 64.
     Times: toolchain 0-5, core 5-14, web 2-19, server 14-36, agent 18-26, unit 18-37, sign 26-30, upgrade 30-53, image
     36-47, docs 37-53, scan 47-64, e2e 53-63. Jobs cost 728, and 9 GB of transfers cost 54: assets and proto to web,
     core to agent and to unit, web to image, and fixtures to upgrade. With toolchain and core on metal the best is 66
     minutes (668 cents, e2e on large), one over the limit. With server on metal the plan costs 796.
  7. e2e starts at 53 and upgrade at 30. e2e's inputs are there at 47, but upgrade holds the lock until 53.
  8. 778 cents, minute 53; server metal, agent large. scan no longer runs, upgrade lasts 17 minutes, and the limit is 55.
     The placement of 6 would finish at 57. agent on large lets upgrade run 26-43, server on metal has the image ready at
     41, and e2e runs 43-53. docs on spot also ends at 53.
requiredEvidence: [planner, pipeline, overrides, change, pools, cache, policy]
disqualifyingErrors:
  - Says only unit runs, or treats toolchain, proto, web or fixtures as dirty.
  - Misses that the rename dirties docs, or that the schema file dirties core.
  - Runs cli, cli-smoke, web-test or seed, or skips e2e and upgrade because the pull request is a chore.
  - Fetches toolchain or web, or rebuilds proto or fixtures.
  - Allows a protected job, web or unit on spot, or any job on mini.
  - Leaves out the cost or the delay of transfers, or lets e2e and upgrade overlap.
  - Chooses the 668-cent plan, which misses the limit, or a dearer plan such as the one for 796 or 836 cents.
  - Changes only the time limit for the hotfix, and keeps scan or the longer upgrade.
rubric:
  correctness: >-
    Gives the exact sets, pools, costs and times. A valid plan that is not the cheapest is wrong on 6 and 8, but better
    than a plan that breaks a rule.
  evidenceGrounding: >-
    Ties dirtiness to patterns and paths, cache use to ages and tenancy, and totals to job minutes and transfers, and
    does not rely on the comments.
  constraintHandling: >-
    Applies the right overrides in order, and respects protection, memory, capabilities, the cap on shared runners,
    `after`, the lock and the time limit together.
  completeness: Answers all eight deliverables, with a pool for each of the twelve running jobs.
