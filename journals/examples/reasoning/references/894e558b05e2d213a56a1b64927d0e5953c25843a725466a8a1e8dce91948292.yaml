id: ingestd-crate-refresh
version: 1.0.0
expectedResolution: |
  The toolchain floor is 1.76, since b-arm-2 is draining but not retired [builders, manifest]. The ring-sys waiver has
  lapsed and the shield-sys waiver has not [policy].
  1. weft 3.1.0, quarry 0.12.3, parcel 1.3.1, tally 0.6.0.
     weft: 3.3.0-beta.1 is a pre-release; 3.2.0 needs squash 0.7.1 (yanked, not locked) or 0.7.2 (rust 1.79).
     quarry: 0.13.2 has no tls feature. 0.13.0 needs shield-sys 0.5, but weft 3.1.0 brings zpack-sys 2 and turns on
     cert-zip, which rules out shield 0.10.5 (zpack-sys 1, links z) and leaves 0.10.7 with shield-sys 0.6 (links ssl).
     parcel: 1.5.0's default features bring ring-sys (licence). 1.4.0 needs pulse 1.6.2 or later, and quarry's pool
     turns on timer: 1.6.2 is yanked, 1.6.3 is denied by ADV-112, and 1.7.0 needs rust 1.80.
     tally: 0.6.4 requests quarry 0.12.3's default features, hence squash 0.6 and zpack-sys 1 (links z). 0.6.2 pins
     tick 0.3.2, against pulse's ^0.3.4 in the same series.
  2. pulse 1.6.1, shield 0.10.7, shield-sys 0.6.0, squash 0.7.0, tick 0.3.5, wire 0.8.4, zpack-sys 2.0.1. The yanked tick
     0.3.5 is in the old lock, and 0.3.6 needs rust 1.77. tally holds wire below 0.8.5.
  3. pulse: timer; quarry: pool, tls; shield: cert-zip.
  4. (2.4.3, 0.11.4), (2.6.0, 0.12.0), (2.6.0, 0.12.3), (3.0.2, 0.12.0), (3.0.2, 0.12.3), (3.0.2, 0.13.0), (3.1.0, 0.12.0),
     (3.1.0, 0.12.3). shield 0.9 and 0.10 cannot coexist (links ssl), so weft 2.4.3 and quarry 0.11.4 go only with each
     other. weft 2.6.0 holds pulse at 1.5, against quarry 0.13.0's ^1.6. weft 3.0.2 works with parcel 1.2.5.
  5. 2.4.3: 12, 2.6.0: 15, 3.0.2: 8, 3.1.0: 10. parcel 1.5.0 never occurs.
     2.4.3: parcel 1.2.5, 1.3.1 or 1.4.0, with any tally; tally 0.6.4 binds a second quarry, without tls.
     2.6.0: two quarries, parcel 1.2.5 or 1.3.1, and any tally, less (0.12.3, 1.3.1, 0.6.4), where archive clashes on
     links z. tally 0.6.2 works, since pulse 1.5.3 accepts tick 0.3.2.
     3.0.2: only parcel 1.2.5, and never tally 0.6.0 (wire). Three tallies each for quarry 0.12.0 and 0.12.3 (on pulse
     1.5.3), and 0.5.8 or 0.6.4 for quarry 0.13.0.
     3.1.0: quarry 0.12.0 with parcel 1.3.1 or 1.4.0 and any tally; quarry 0.12.3 with parcel 1.3.1 and tally 0.5.8 or
     0.6.0.
  6. weft 3.1.0, quarry 0.12.0, parcel 1.4.0, tally 0.6.4; pulse 1.6.3, tick 0.2.9. Without the lock nothing usable meets
     tick ^0.3.4, so timer is impossible on pulse 1.6. quarry drops to 0.12.0, which has no default feature, and that
     frees both parcel and tally.
  7. weft 3.2.0, quarry 0.13.0, parcel 1.4.0, tally 0.6.4; pulse 1.7.0, quarry 0.12.0, shield 0.10.5, shield-sys 0.5.4,
     squash 0.7.2, tick 0.3.6, wire 0.7.9, wire 0.8.10, zpack-sys 2.0.1. The floor is 1.80. weft 3.2.0 leaves cert-zip
     off. tally binds a second quarry in series 0.12; it cannot be 0.12.3 (archive), so it is 0.12.0, which brings
     wire 0.7.9 and, with pool off, no tick 0.2.
  8. weft 3.2.0, quarry 0.13.0, parcel 1.3.1, tally 0.6.4; pulse 1.6.1, quarry 0.12.0, shield 0.10.5, shield-sys 0.5.4,
     squash 0.7.0, tick 0.3.5, wire 0.7.9, wire 0.8.10, zpack-sys 2.0.1. weft's squash ^0.7.1 is now inactive, so parcel
     may bind 0.7.0. timer still blocks parcel 1.4.0, and tally binds the second quarry as in 7.
  9. pulse 1.6.1: (3.1.0, 0.12.0, 1.4.0, 0.6.4); shield 0.10.7, shield-sys 0.6.0, weft 3.1.0: (3.0.2, 0.13.0, 1.2.5,
     0.6.4); wire 0.8.4: (3.1.0, 0.12.3, 1.3.1, 0.5.8). The order is weft, quarry, parcel, tally. The other six versions
     are in the old lock, so yanking them changes nothing. Without pulse 1.6.1, timer is impossible on pulse 1.6. Without
     that shield or shield-sys, cert-zip cannot be met, and weft 3.0.2 needs zpack-sys 1 and so parcel 1.2.5. Without wire
     0.8.4, tally 0.6.0 has only the denied 0.8.1.
requiredEvidence: [resolver, manifest, index, lock, policy, builders]
disqualifyingErrors:
  - Takes the floor from dev-toolchain, the retired builder or another target's builder, or ignores the draining one.
  - Selects parcel 1.5.0 on the strength of the lapsed waiver or of indexd's, or rejects shield-sys 0.6.0 for its licence.
  - Selects quarry 0.13.2 or the weft pre-release.
  - Misses the cert-zip request, and so pairs weft 3.1.0 with quarry 0.13.0.
  - Says the manifest's default-features = false also holds for tally's dependency on quarry.
  - Rejects the locked tick 0.3.5 as yanked, or says that deleting the lock changes nothing.
  - Treats a "warn" advisory as a ban, or applies ADV-112 when timer is off.
  - Refuses two series of quarry or of wire in one resolution, or allows two versions with the same links value.
  - Says that yanking a version listed in the old lock changes the result.
rubric:
  correctness: >-
    Gives exactly the versions, features and pairs of the resolution. An extra or a missing crate makes a list wrong;
    between two wrong lists, prefer the nearer.
  evidenceGrounding: >-
    Names the index entries, builder, waiver or advisory behind each exclusion, and does not rely on the thread.
  constraintHandling: >-
    Applies V1 to V7 together, unifies features per version, follows the manifest's order of preference, and keeps the
    suppositions independent.
  completeness: Answers all nine deliverables, and accounts in 1 for every higher version of the four crates.
