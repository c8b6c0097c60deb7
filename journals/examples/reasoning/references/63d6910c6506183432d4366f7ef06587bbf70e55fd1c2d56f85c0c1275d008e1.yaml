id: seat-billing-replay
version: 1.0.0
expectedResolution: |
  Invoices are numbered #1 to #6.
  1. 2025-01-30, 2025-02-18, 2025-02-28, 2025-03-28, 2025-04-28, 2025-05-28. Days are local (UTC-5). add_month works
     from the previous period's end, so the day stays 28 after February. Only the switch to scale invoices mid-period;
     a quote's invoice goes to the draft's list [replay, money, account].
  2. Subtotal 3102, discount 776, tax 233, charged 2559. The period has 29 days. Seats 5 to 7 with 20 left: -6207 and
     8275 (floor division). Team to scale with 10 left: -4138 and 5172. 775.5 rounds to 776.
  3. #2 776, #3 4396, #4 1930, #5 1147. The fleet quote shares the coupon dict with its shallow copy and spends
     LAUNCH25's second use (draft subtotal 2585), and #3 spends the last. So STAY10 is accepted on 5 March and gives
     10% on #4 and #5. Nothing is left for #6.
  4. Lines -2587, 5172, 15000; charged 14508. The fleet quote appended its two lines (5 of 29 days) to the list it
     shares with the account; issue() then rebound only the draft's attribute. 17585 - 4396 + 1319. No usage line.
  5. #4 3650 units for 7300, #6 2350 units for 4050. Units reset only when they cost something. February's 1400 + 900 +
     600 are free on scale and carry over; add 250 and 500. The resent 900 is a duplicate, the 350 is three local days
     late, and "1.2e3" fails after its key is recorded, so the corrected 1200 is dropped too. The downgrade applies
     before rating, so team's tiers give 2000 x 3 + 650 x 2. April's 800 are free and carry over; add 1100 ("1_100"
     is a valid int) and 450, for 1350 x 3. The last 400 arrive after the renewal of 28 May [inbox, catalog].
  6. team x6, team x4, team x4. Going to 11 seats on scale does not clear the scheduled (team, 6). The quote for 3
     seats sets `scheduled` on the draft alone.
  7. 0, 8857, 12705. #4: -7500 + 9000 + 7300 + 10500 = 19300; less 1930, plus tax 1737, less credit 18700 leaves 407,
     under the minimum charge, so credit becomes -407. The rebate is 20% of #3, the last nonzero charge: 2902.
     #5: -10500 + 13500 (8 seats, backdated, clamped to the whole period) - 4355 + 5322 (left by the 10-seat quote)
     + 7500 = 11467; less 1147, plus tax 1032, less credit 2495. #6: 4050 + 7500 + tax 1155.
  8. 9900, 3412, 14508, 0, 3781, 12705. Neither #2 (3102) nor the quote (2585) reaches the minimum, so LAUNCH25 goes to
     #3, #4 and #5, and STAY10 is ignored. #4: 19300 - 4825 + 1448 - 18700 leaves credit 2777, and 5679 with the
     rebate. #5: 11467 - 2867 + 860 - 5679 = 3781.
  9. 9900, 2562, 14584, 1100, 11132, 11220. The first period is 31 January to 28 February, 28 days. #2: -6429 + 8571
     - 3858 + 4821 = 3105, less 776, plus 233. #3: -2679 + 5357 + 15000, less 4420, plus 1326. The 350 is now two days
     late and counts, so #4 rates 4000 units at 8000: 20000 - 2000 + 1800 - 18700 = 1100. That is charged, so the rebate
     is 220 and #5 is 11352 - 220. The 450 now arrives after the last renewal: #6 is 2700 (1900 units) + 7500 + 1020.
  10. 6845, 6846, 6847, 6848, 6849, 18657. Before credit, #4 is 19107 and #5 is 11352, so #5 needs a credit of 2452.
      Up to 18607, #4 is charged and is the base of the rebate: 20% of 12258 to 12262 rounds to 2452. Above that, #4
      charges 0, the rebate is 2902, and 450 must be carried over as a debt: 19107 - 450.
requiredEvidence: [money, account, replay, catalog, inbox]
disqualifyingErrors:
  - Dates invoices in UTC, or renews on the 30th or 31st after February, as the help page and finance's draft do.
  - Gives 3107 as the second subtotal, or truncates negative prorations toward zero.
  - Treats quotes as free of side effects, or counts a quote as an invoice or a change of plan.
  - Says STAY10 was ignored in the actual run, or that LAUNCH25 discounted the March invoice.
  - Resets free usage at a renewal, or rates March usage on the scale plan.
  - Counts the resent 900, the late 350, the corrected 1200 or the last 400, or rejects "1_100".
  - Says the move to 11 seats cancelled the downgrade, or that the last quote took the account to 3 seats.
  - Charges 407 on the fourth invoice, or bases the rebate on that invoice.
  - Changes only the first invoice's date or February's prorations when the offset is 0.
  - Gives 18657 as the only credit in 10, or misses that several credits round to the same rebate.
rubric:
  correctness: >-
    Matches the dates and the exact cents of each deliverable. Where both answers miss a total, prefer the one with
    more of its lines and state right.
  evidenceGrounding: >-
    Derives each amount from the code, the catalog and named inbox rows, and does not rely on the help page, the desk
    notes or finance's draft.
  constraintHandling: >-
    Follows Python's semantics for copy, floor division, round and int, uses local days, and reports what the code did
    and not what it should do.
  completeness: Answers all ten deliverables with every requested value.
