id: ingestd-crate-refresh
version: 1.0.0
category: reasoning
cluster: constraint-reconciliation
difficulty: expert
title: Quarterly dependency refresh of a Rust service
summary: Predict what a company's Cargo-style resolver selects for a service, today and under several changes.
prompt: |
  On 2026-04-14 the ingestd team runs `stow refresh`. The tool is specified in [resolver]; where it differs from Cargo,
  the specification governs. All crates are internal, and [index] is complete. Deliverables 6 to 9 each start from
  the artifacts as given and make only the change they name.

  1. Which versions of the four direct dependencies does the refresh select? For each, say what rules out every higher
     version in the index.
  2. List every other crate version in that resolution.
  3. List the enabled features of every selected version of pulse, quarry and shield.
  4. List every (weft, quarry) pair of direct dependency versions that occurs in at least one valid resolution,
     preferred or not.
  5. For each weft version in your answer to 4, how many different (quarry, parcel, tally) triples of direct dependency
     versions occur with it in at least one valid resolution?
  6. Suppose stow.lock is deleted before the refresh. Give the four direct versions and every selected version of
     pulse and tick.
  7. Suppose builder b-arm-2 is retired before the refresh. Give the whole resolution.
  8. Suppose the manifest sets `default-features = false` on weft. Give the whole resolution.
  9. Suppose exactly one of the versions in your answers to 1 and 2 is marked yanked before the refresh. For which of
     them does that change any of the four direct versions, and what are the four then?
artifacts:
  - id: resolver
    type: spec
    label: stow reference, chapter 4
    content: |
      Versions compare numerically, part by part. A version's series is its leftmost nonzero part with the zeros before
      it: 1.4.2 is in series 1, and 0.8.4 in series 0.8. Missing parts in a requirement are zero. ^V means at least V
      and in V's series. ~V means at least V, with V's first two parts. Comparisons joined by a comma must all hold. A
      pre-release matches no requirement that does not itself name a pre-release.

      A resolution binds each active dependency to one version that meets its requirement, and holds nothing but the
      versions so bound. The manifest's dependencies are active. So is each dependency of a selected version, except
      that an optional one is active only when an enabled feature of that version lists "dep:NAME".

      Features belong to a selected version. Its enabled features are those requested by any dependency bound to it,
      and all that these list in turn, and no others. A dependency requests the features that it names, and also
      "default" if the version defines it, unless that dependency says default-features = false. In a feature's list:
        f          enables feature f of the same version
        dep:NAME   activates the optional dependency NAME
        NAME/f     requests f through the dependency NAME, which is not optional
        NAME?/f    requests f through the optional dependency NAME if that is active, and does not activate it

      A resolution is valid when all of these hold.
        V1  It has at most one version in each series of a crate. Different series of one crate may coexist.
        V2  No two of its versions have the same `links` value.
        V3  Every requested feature is defined by the version it is requested from.
        V4  It has no yanked version, except one that the existing stow.lock lists exactly.
        V5  No version's `rust` is above the toolchain floor: the lowest toolchain among the builders that are not
            retired and serve one of the package's targets.
        V6  Every version's licence is allowed by the policy, or has a waiver for that crate and this package whose
            `until` date has not passed. A version with no licence shown is MIT.
        V7  No version matches an advisory whose action is "deny". An advisory that names a feature matches only when
            that feature is enabled on that version.

      An index entry is a crate, a version and its attributes. Its `needs` line lists its dependencies, each a name and
      a requirement, and its `features` line defines its features, each as a name, "=" and a list that may be empty.
      Dependencies in the index name no features and never say default-features = false. Both lines may be absent.

      `stow refresh` searches exhaustively and writes the preferred valid resolution. That is the one with the highest
      version bound to the manifest's first dependency; among those, the highest bound to the second; and so on down
      the manifest. Remaining ties are broken crate by crate in alphabetical order, by comparing the lists of selected
      versions, highest first; a higher version wins, and any version beats none. The old lock plays no part in this.
  - id: manifest
    type: config
    label: ingestd/stow.toml
    content: |
      [package]
      name = "ingestd"
      targets = ["x86_64-linux", "aarch64-linux"]
      dev-toolchain = "1.82"

      [dependencies]
      weft = { req = ">=2.4, <4", features = ["tls"] }
      quarry = { req = ">=0.11, <0.14", features = ["pool", "tls"], default-features = false }
      parcel = { req = "^1.2", features = ["gzip"] }
      tally = { req = ">=0.5, <0.7" }
  - id: index
    type: table
    label: Registry index (a ? after a name marks an optional dependency)
    content: |
      weft 2.4.3 rust=1.65
        needs pulse ^1.4; wire ^0.7; shield? ^0.9
        features tls = dep:shield
      weft 2.6.0 rust=1.70
        needs pulse ~1.5; wire ^0.8; shield? ^0.10
        features tls = dep:shield
      weft 3.0.2 rust=1.74
        needs pulse ^1.5; wire ^0.8.6; shield? ^0.10; squash? ^0.6
        features default = compress; compress = dep:squash; tls = dep:shield
      weft 3.1.0 rust=1.75
        needs pulse ^1.6; wire ^0.8.4; shield? ^0.10.4; squash? ^0.7
        features default = compress; compress = dep:squash shield?/cert-zip; tls = dep:shield
      weft 3.2.0 rust=1.76
        needs pulse ^1.6; wire ^0.8.10; shield? ^0.10.4; squash? ^0.7.1
        features default = compress; compress = dep:squash; tls = dep:shield
      weft 3.3.0-beta.1 rust=1.76
        needs pulse ^1.6; wire ^0.8; shield? ^0.10
        features tls = dep:shield

      quarry 0.11.4 rust=1.65
        needs pulse ^1.4; wire ^0.7; shield? ^0.9
        features pool = ; tls = dep:shield
      quarry 0.12.0 rust=1.70
        needs pulse ^1.4; wire ^0.7; shield? ^0.10; tick? ^0.2
        features pool = dep:tick; tls = dep:shield
      quarry 0.12.3 rust=1.70
        needs pulse ^1.5; wire ^0.8; shield? ^0.10.2; squash? ^0.6
        features default = archive; archive = dep:squash; pool = pulse/timer; tls = dep:shield
      quarry 0.13.0 rust=1.74
        needs pulse ^1.6; wire ~0.8.4; shield? ^0.10.5; shield-sys? ^0.5
        features pool = pulse/timer; tls = dep:shield dep:shield-sys
      quarry 0.13.2 rust=1.76
        needs pulse ^1.6; wire ^0.8.4; shield? ^0.10.5
        features pool = pulse/timer; tls-native = dep:shield

      parcel 1.2.5 rust=1.65
        needs wire ^0.7; squash? ^0.6
        features gzip = dep:squash
      parcel 1.3.1 rust=1.70
        needs pulse ^1.5; wire ^0.8; squash? ^0.7
        features gzip = dep:squash
      parcel 1.4.0 rust=1.74
        needs pulse ^1.6.2; wire ^0.8; squash? ^0.7
        features gzip = dep:squash
      parcel 1.5.0 rust=1.76
        needs pulse ^1.6; wire ^0.8; squash? ^0.7
        features default = fast-io; fast-io = pulse/uring; gzip = dep:squash

      tally 0.5.8 rust=1.65
        needs tick ^0.2; wire ^0.7
      tally 0.6.0 rust=1.70
        needs tick ^0.3; wire >=0.8, <0.8.5
      tally 0.6.2 rust=1.70
        needs tick =0.3.2; wire ^0.8
      tally 0.6.4 rust=1.74
        needs quarry ^0.12; wire ^0.8

      pulse 1.4.2 rust=1.65
      pulse 1.5.3 rust=1.70
        needs tick? ^0.3
        features timer = dep:tick
      pulse 1.6.1 rust=1.75
        needs tick? ^0.3.4; ring-sys? ^0.1
        features timer = dep:tick; uring = dep:ring-sys
      pulse 1.6.2 rust=1.75 yanked
        needs tick? ^0.3.4; ring-sys? ^0.1
        features timer = dep:tick; uring = dep:ring-sys
      pulse 1.6.3 rust=1.75
        needs tick? ^0.3.4; ring-sys? ^0.1
        features timer = dep:tick; uring = dep:ring-sys
      pulse 1.7.0 rust=1.80
        needs tick? ^0.3.6; ring-sys? ^0.1
        features timer = dep:tick; uring = dep:ring-sys

      shield 0.9.6 rust=1.65
        needs shield-sys ^0.4
      shield 0.10.2 rust=1.70
        needs shield-sys ^0.5; zpack-sys? ^2
        features cert-zip = dep:zpack-sys
      shield 0.10.5 rust=1.70
        needs shield-sys ^0.5.3; zpack-sys? ^1.3
        features cert-zip = dep:zpack-sys
      shield 0.10.7 rust=1.74
        needs shield-sys ^0.6; zpack-sys? ^2
        features cert-zip = dep:zpack-sys

      squash 0.6.4 rust=1.65
        needs zpack-sys ^1
      squash 0.7.0 rust=1.70
        needs zpack-sys ^2
      squash 0.7.1 rust=1.70 yanked
        needs zpack-sys ^2
      squash 0.7.2 rust=1.79
        needs zpack-sys ^2

      ring-sys 0.1.3 rust=1.70 links=uring licence=LGPL-2.1
      shield-sys 0.4.8 rust=1.60 links=ssl licence=Apache-2.0
      shield-sys 0.5.4 rust=1.65 links=ssl licence=Apache-2.0
      shield-sys 0.6.0 rust=1.74 links=ssl licence=MPL-2.0
      tick 0.2.9 rust=1.60
      tick 0.3.2 rust=1.65
      tick 0.3.5 rust=1.70 yanked
      tick 0.3.6 rust=1.77
      wire 0.7.9 rust=1.60
      wire 0.8.1 rust=1.65
      wire 0.8.4 rust=1.70
      wire 0.8.10 rust=1.76
      zpack-sys 1.3.0 rust=1.60 links=z licence=Zlib
      zpack-sys 2.0.1 rust=1.70 links=z licence=Zlib
  - id: lock
    type: config
    label: ingestd/stow.lock before the refresh
    content: |
      parcel 1.3.1
      pulse 1.5.3
      quarry 0.12.3
      shield 0.10.2
      shield-sys 0.5.4
      squash 0.7.0
      tally 0.6.0
      tick 0.3.5
      weft 2.6.0
      wire 0.8.1
      zpack-sys 2.0.1
  - id: policy
    type: config
    label: policy.toml
    content: |
      allowed-licences = ["MIT", "Apache-2.0", "Zlib"]

      waivers = [
        { crate = "ring-sys", package = "ingestd", until = 2026-03-31 },
        { crate = "ring-sys", package = "indexd", until = 2026-12-31 },
        { crate = "shield-sys", package = "ingestd", until = 2026-06-30 },
      ]

      advisories = [
        { id = "ADV-104", crate = "wire", versions = ">=0.8, <0.8.4", action = "deny" },
        { id = "ADV-109", crate = "tick", versions = "<0.3.6", action = "warn" },
        { id = "ADV-112", crate = "pulse", versions = ">=1.6.2, <1.7", feature = "timer", action = "deny" },
        { id = "ADV-115", crate = "shield", versions = "<0.10.5", feature = "cert-zip", action = "deny" },
        { id = "ADV-118", crate = "zpack-sys", versions = "<2", action = "warn" },
      ]
  - id: builders
    type: table
    label: builders.csv
    content: |
      name,target,toolchain,state
      b-x86-1,x86_64-linux,1.74,retired
      b-x86-2,x86_64-linux,1.82,active
      b-x86-3,x86_64-linux,1.80,active
      b-arm-1,aarch64-linux,1.81,active
      b-arm-2,aarch64-linux,1.76,draining
      b-arm-3,armv7-linux,1.72,active
      b-mac-1,aarch64-darwin,1.75,active
  - id: thread
    type: note
    label: Refresh planning thread
    content: |
      dev-1: We all build on 1.82 now, so I expect the newest stable release of everything: weft 3.2.0, quarry 0.13.2,
      parcel 1.5.0, tally 0.6.4. Legal signed off on ring-sys for us last year.

      dev-4: I checked each of the four against the index on its own, and their `rust` fields are all fine even for the
      older builders. We switched quarry's default features off long ago, so nothing in those can affect us.

      release-2: For comparison, indexd refreshed last week, builds only for x86_64-linux, and got parcel 1.5.0 with
      pulse 1.7.0 without any trouble. The refresh does not try to stay near the old lock, so expect a large diff.

      infra-1: b-arm-2 takes no new projects and is draining. We would like to retire it this quarter, but have no date.

      security-3: ADV-109 and ADV-118 are on this month's dashboard. I would be glad to see the back of tick below 0.3.6
      and of zpack-sys 1, and I assume that the refresh takes care of both.
