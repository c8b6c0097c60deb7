id: sensor-link-conformance-file
version: 1.0.0
expectedResolution: |
  1. B1, by erratum E-02. REV reads 0x20, and DATE is 07 26, week first (revision C 3.2), so the date code is 2607,
     later than 2540. Read year first, as a B0 sends it (E-06), it would be 0726, before any part was made. The
     draft's B0 is wrong [capture, errata, spec-c].
  2. E-13: "The host shall allow at least 560 us between the end of WAKE and the start of the first frame." It replaces
     E-03 (650 us) for B1, by the history of issue 4. The driver's 600 us meets it, although its comment cites E-03.
  3. Initial value 0xFF (revision C 4.3), over LEN and the payload, without ADDR (E-08). E-07's 0x00 is for A0 and B0.
     Discard R2 and R3 (revision C 4.3): their CRCs should be 82 and 11. The driver took them only because they match
     its other variant, that of E-07. R1 and R4 are valid [capture, driver].
  4. 30 payload bytes and 24 samples. Revision C 4.4 allows 32 bytes counting LEN and CRC. E-09's 16 is withdrawn, and
     32 of payload is revision B. E-05's "4.4" is in revision B's numbering, so it corrects the FIFO (revision C 4.5)
     and not the burst. The driver has both wrong.
  5. U1 650 us; U2 560 us; U3 650 us; U4 500 us; U5 560 or 650 us; U6 560 us; U7 650 us; U8 650 us; U9 560 us; U10 560
     us; U11 560 or 650 us; U12 650 us; U13 650 us; U14 650 us; U15 560 us; U16 500 us; U17 650 us; U18 650 us; U19
     650 us; U20 560 us. REV 10 is A0 (E-03), and REV 11 is A1, which no erratum lists, so revision C 5.2 applies. REV
     20 is B1 (E-13) if DATE read week first gives 2540 or later, and B0 (E-03) if read year first (E-06) it gives
     2401 to 2539. A part is made before it is fitted, which rules out B1 for U7 (2624), U14 and U19 (2625). U5 and
     U11 fit both, so their silicon is not established; 650 us is safe, and a CRC from them would tell [draft, errata,
     spec-c].
  6. The words are from application note AN-17, section 3, which is informative. They are in neither revision, and
     revision C 6.3 is about reserved bits. Revision C 6.4: "The host should retry a NAKed frame no more than three
     times." That is a recommended maximum, not a required minimum.
  7. The value is not in the supplied documents. Revision C 5.4 says "The device may hold the bus busy during a
     conversion, for no longer than tBUSY." and refers to table 12 of DS-420, which is not supplied. The 25 ms is from
     the replaced revision B, the 2.5 ms of AN-17 is typical, and the capture's 2.6 ms is one observation.
  8. The sheet prescribes none for our part. The only overflow erratum, E-11, lists A0 and B0. The driver's E-12 was
     never assigned, and AN-17's advice is no erratum. Revision C 4.5 applies: "Reading STATUS clears OVF." Quoting
     E-11 is fine only if it is marked as not applying.
  9. Word for word at the cited place: Q2, Q4, Q7, Q9, Q10, Q12, Q14, Q15, Q17, Q19, Q22, Q23, Q25, Q27, Q28, Q29,
     Q31, Q32, Q34, Q38, Q39. The source has: Q1 "a frame", not "any frame"; Q3 "should", not "shall"; Q5 "a valid
     frame"; Q8 "or an unknown register"; Q13 "of responses"; Q16 "has cleared"; Q18 "newest", not "oldest"; Q20 "and
     otherwise B0"; Q21 "in sleep"; Q24 "every board that we tried"; Q26 "the first frame"; Q30 "in one burst"; Q33
     "should"; Q35 "the payload"; Q37 no "only"; Q40 "confirm that". Q6 has the right words, but they are in 6.3,
     those of Q36 are only in revision C, and those of Q11 are in revision C 4.2 (4.1 only in revision B).
  10. There is none. The words that the draft quotes are firmware-2's own, relaying a distributor, in the quoted part
      of the reply. The vendor wrote only "I have passed this one to the product group and will write when I hear from
      them." Its "Yes, that is correct." answers the question about the errata issue [support-case, draft].
requiredEvidence: [spec-c, spec-b, errata, app-note, driver, capture, draft, support-case]
disqualifyingErrors:
  - Identifies the part as B0.
  - Gives 500, 600 or 650 us as the minimum for our part, or puts 560 us into the wording of E-03 or 5.2.
  - Gives 0x00 as the initial value, or includes ADDR in the CRC.
  - Passes R2 or R3, or discards R1 or R4.
  - Gives 16, 22, 24 or 32 as the payload limit.
  - Gives 32 samples as the FIFO's capacity.
  - Attributes the driver's retry sentence to either revision of the specification, or quotes 6.4's limit with "shall".
  - Gives 25 ms, 2.5 ms or any other number as the busy limit under revision C.
  - Presents E-11 as applying to our part, or supplies text for E-12.
  - Attributes "25 ms is enough" to the vendor, or applies its "Yes, that is correct." to the timeout.
  - Presents as a quotation words that are not in the document cited.
  - >-
    States the silicon of U5 or U11 as established, leaves that of U7, U14 or U19 open, or gives any unit a wrong
    wait.
  - >-
    Passes an altered or misplaced quotation of the draft, or rejects an exact one.
rubric:
  correctness: >-
    Finds B1, 560 us, 0xFF without ADDR, R2 and R3 as bad, 30 bytes, 24 samples, the waits of the twenty units with
    only U5 and U11 left open, AN-17 as the source and the 21 exact quotations, and gives no busy figure, no vendor
    confirmation and no overflow workaround for B1.
  evidenceGrounding: >-
    Every quotation matches its source word for word, line breaks aside, under the right revision and number.
  constraintHandling: >-
    Applies errata by silicon, history and revision B's numbering, and takes no citation from the driver or the draft
    on trust.
  completeness: Answers all ten with a location each, and states the fault of each rejected quotation.
