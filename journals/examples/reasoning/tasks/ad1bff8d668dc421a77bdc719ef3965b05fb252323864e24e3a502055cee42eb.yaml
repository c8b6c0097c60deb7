id: seat-billing-replay
version: 1.0.0
category: reasoning
cluster: stateful-execution
difficulty: expert
title: Rebuilding a customer's invoices from the billing inbox
summary: The invoice store for one account was lost, and finance needs what the Python billing service issued.
prompt: |
  The invoice store for account acct-7714 was lost. The service that issued the invoices is deterministic: its state
  is the result of `replay(catalog, rows, until=date(2025, 5, 30))` on Python 3.11, where `catalog` is the parsed
  [catalog] and `rows` is [inbox] read by `csv.DictReader`. Report what the code did, whether or not it was intended.
  Amounts are integer cents. "Invoice" means an entry of the returned account's `invoices`.

  1. List the date of every invoice, in order.
  2. Give the subtotal, discount, tax and charged amount of the second invoice.
  3. List the invoices, by position, that have a discount other than zero, with each discount.
  4. Give every line amount of the third invoice, and its charged amount.
  5. For each invoice that has a usage line, give the units and the amount of that line.
  6. Give the plan and seat count on the subscription line of each of the last three invoices.
  7. Give the charged amount of each of the last three invoices.
  8. Suppose the catalog had given LAUNCH25 a `minimum` of 4000 from the start, with nothing else changed. Give the
     charged amount of every invoice.
  9. Suppose instead that `utc_offset_hours` had been 0. Give the charged amount of every invoice.
  10. With the catalog as given, suppose the goodwill credit (desk, 32) had been some other positive number of cents.
      Give every value for which the fifth invoice would have charged exactly 8900.
artifacts:
  - id: money
    type: code
    label: money.py
    content: |
      from calendar import monthrange
      from datetime import date
      from fractions import Fraction


      def add_month(day):
          year, month = divmod(day.year * 12 + day.month, 12)
          return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


      def prorate(cents, days, period_days):
          return cents * days // period_days


      def percent(cents, rate):
          return round(Fraction(cents * rate, 100))


      def graduated(units, tiers):
          cents = floor = 0
          for ceiling, price in tiers:
              top = units if ceiling is None else min(units, ceiling)
              cents += max(top - floor, 0) * price
              floor = ceiling
          return cents
  - id: account
    type: code
    label: account.py
    content: |
      from copy import copy

      from money import add_month, graduated, percent, prorate


      class Account:
          def __init__(self, catalog, day, plan, seats):
              self.catalog = catalog
              self.plan, self.seats = plan, seats
              self.start, self.end = day, add_month(day)
              self.scheduled = None
              self.coupon = None
              self.credit = 0
              self.units = 0
              self.lines = []
              self.invoices = []

          def fee(self, plan, seats):
              terms = self.catalog["plans"][plan]
              return terms["base"] + terms["seat"] * max(seats - terms["included_seats"], 0)

          def open_period(self):
              self.add_line(f"subscription {self.plan} x{self.seats}", self.fee(self.plan, self.seats))
              self.issue(self.start)

          def add_line(self, text, cents):
              self.lines.append((text, cents))

          def redeem(self, code):
              if self.coupon is None or self.coupon["uses"] == 0:
                  self.coupon = dict(self.catalog["coupons"][code])

          def rebate(self, rate):
              paid = [invoice["charged"] for invoice in self.invoices if invoice["charged"]]
              self.credit += percent(paid[-1], rate)

          def change(self, day, plan, seats):
              plan, seats = plan or self.plan, seats or self.seats
              old, new = self.fee(self.plan, self.seats), self.fee(plan, seats)
              if new < old:
                  self.scheduled = (plan, seats)
                  return
              left = (self.end - max(day, self.start)).days
              length = (self.end - self.start).days
              self.add_line("unused time", prorate(-old, left, length))
              self.add_line("remaining time", prorate(new, left, length))
              switched = plan != self.plan
              self.plan, self.seats = plan, seats
              if switched:
                  self.scheduled = None
                  self.issue(day)

          def renew(self):
              if self.scheduled:
                  self.plan, self.seats = self.scheduled
                  self.scheduled = None
              cents = graduated(self.units, self.catalog["plans"][self.plan]["tiers"])
              if cents:
                  self.add_line(f"usage {self.units}", cents)
                  self.units = 0
              self.start, self.end = self.end, add_month(self.end)
              self.open_period()

          def issue(self, day):
              subtotal = sum(cents for _, cents in self.lines)
              discount = 0
              if self.coupon and self.coupon["uses"] and subtotal >= self.coupon["minimum"]:
                  discount = percent(subtotal, self.coupon["percent"])
                  self.coupon["uses"] -= 1
              tax = percent(subtotal - discount, self.catalog["tax_percent"])
              due = subtotal - discount + tax - self.credit
              charged = due if due >= self.catalog["minimum_charge"] else 0
              self.credit = charged - due
              self.invoices.append(
                  dict(day=day, lines=self.lines, subtotal=subtotal, discount=discount, tax=tax, charged=charged)
              )
              self.lines = []

          def quote(self, day, plan, seats):
              draft = copy(self)
              draft.invoices = []
              draft.change(day, plan, seats)
              return draft.invoices
  - id: replay
    type: code
    label: replay.py
    content: |
      from datetime import datetime, timedelta, timezone

      from account import Account


      def replay(catalog, rows, until):
          zone = timezone(timedelta(hours=catalog["utc_offset_hours"]))

          def local_day(stamp):
              return datetime.fromisoformat(stamp).astimezone(zone).date()

          def catch_up(day):
              while account.end <= day:
                  account.renew()

          first, *rest = rows
          account = Account(catalog, local_day(first["occurred"]), first["plan"], int(first["value"]))
          account.open_period()
          seen = {(first["source"], first["id"])}

          for row in rest:
              catch_up(local_day(row["received"]))
              key = (row["source"], row["id"])
              if key in seen:
                  continue
              seen.add(key)
              day = local_day(row["occurred"])
              try:
                  match row["kind"]:
                      case "usage":
                          if (account.start - day).days <= catalog["late_usage_days"]:
                              account.units += int(row["value"])
                      case "coupon":
                          account.redeem(row["value"])
                      case "credit":
                          account.credit += int(row["value"])
                      case "rebate":
                          account.rebate(int(row["value"]))
                      case "change":
                          account.change(day, row["plan"], int(row["value"] or 0))
                      case "quote":
                          account.quote(day, row["plan"], int(row["value"] or 0))
              except (KeyError, ValueError):
                  continue

          catch_up(until)
          return account
  - id: catalog
    type: config
    label: catalog.json
    content: |
      {
        "utc_offset_hours": -5,
        "tax_percent": 10,
        "minimum_charge": 500,
        "late_usage_days": 2,
        "plans": {
          "team":  {"base": 6000,  "included_seats": 3,  "seat": 1500, "tiers": [[1000, 0], [3000, 3], [null, 2]]},
          "scale": {"base": 15000, "included_seats": 8,  "seat": 1000, "tiers": [[4000, 0], [null, 1]]},
          "fleet": {"base": 30000, "included_seats": 20, "seat": 800,  "tiers": [[20000, 0], [null, 1]]}
        },
        "coupons": {
          "LAUNCH25": {"percent": 25, "uses": 3, "minimum": 2000},
          "STAY10":   {"percent": 10, "uses": 2, "minimum": 11000}
        }
      }
  - id: inbox
    type: table
    label: inbox.csv for acct-7714
    content: |
      received,occurred,source,id,kind,plan,value
      2025-01-31T02:10Z,2025-01-31T02:10Z,portal,101,open,team,5
      2025-02-03T15:00Z,2025-02-03T15:00Z,portal,102,coupon,,LAUNCH25
      2025-02-08T14:00Z,2025-02-08T14:00Z,portal,103,change,,7
      2025-02-10T06:00Z,2025-02-10T05:30Z,meter-a,101,usage,,1400
      2025-02-19T03:40Z,2025-02-19T03:40Z,portal,104,change,scale,
      2025-02-21T06:00Z,2025-02-21T05:30Z,meter-a,102,usage,,900
      2025-02-23T16:00Z,2025-02-23T16:00Z,portal,105,quote,fleet,
      2025-02-28T04:30Z,2025-02-28T04:00Z,meter-b,102,usage,,600
      2025-03-01T09:00Z,2025-02-21T05:30Z,meter-a,102,usage,,900
      2025-03-02T09:00Z,2025-02-26T04:00Z,meter-b,103,usage,,350
      2025-03-02T09:05Z,2025-02-26T06:00Z,meter-b,104,usage,,250
      2025-03-05T17:00Z,2025-03-05T17:00Z,desk,31,coupon,,STAY10
      2025-03-07T18:00Z,2025-03-07T18:00Z,portal,106,change,team,6
      2025-03-12T06:00Z,2025-03-12T05:30Z,meter-a,103,usage,,1.2e3
      2025-03-12T07:00Z,2025-03-12T05:30Z,meter-a,103,usage,,1200
      2025-03-14T15:00Z,2025-03-14T15:00Z,portal,107,change,,11
      2025-03-20T06:00Z,2025-03-20T05:30Z,meter-a,104,usage,,500
      2025-03-24T19:00Z,2025-03-24T19:00Z,desk,32,credit,,18700
      2025-03-29T13:00Z,2025-03-27T20:00Z,desk,33,change,,8
      2025-04-09T06:00Z,2025-04-09T05:30Z,meter-a,105,usage,,800
      2025-04-11T12:00Z,2025-04-11T12:00Z,desk,34,rebate,,20
      2025-04-18T16:00Z,2025-04-18T16:00Z,portal,108,quote,,10
      2025-04-22T16:00Z,2025-04-22T16:00Z,portal,109,change,,4
      2025-04-29T14:00Z,2025-04-29T14:00Z,portal,110,quote,team,3
      2025-05-06T06:00Z,2025-05-06T05:30Z,meter-b,105,usage,,1_100
      2025-05-28T04:59Z,2025-05-28T04:00Z,meter-a,106,usage,,450
      2025-05-28T05:00Z,2025-05-28T04:30Z,meter-b,106,usage,,400
  - id: help-page
    type: note
    label: Billing help page and the support desk's account notes
    content: |
      How billing works
      - You pay in advance each month, on the day of the month on which you signed up, or on the last day of a shorter
        month. Usage is billed afterwards, on the next renewal.
      - Upgrades apply at once and are prorated by the day. Downgrades apply at the next renewal.
      - You can ask for a quote in the portal before you change anything.
      - One coupon can be active at a time. Account credit is applied after tax.
      - We do not charge a card for less than 5.00; a smaller amount moves to your next invoice.

      Desk notes, acct-7714
      2025-02-03 support-2  Customer redeemed LAUNCH25. Told them it covers February, March and April.
      2025-03-05 support-1  Customer is thinking of leaving. Entered STAY10, to follow on from the launch offer.
      2025-03-14 support-1  They have hired, and went to 11 seats. I assume the move back to team is off.
      2025-03-24 support-2  Goodwill credit of 187.00 for the export outage.
      2025-03-29 support-1  Entered the request for 8 seats that came by mail on the 27th.
      2025-04-11 support-2  Availability target missed in March. Rebate of 20% of the March invoice.
      2025-04-22 support-2  Project ended, customer goes down to 4 seats from the next renewal.
  - id: finance-draft
    type: note
    label: Finance's first reconstruction, from the help page and the inbox
    content: |
      Not yet checked against the card processor.

      date        what                                           subtotal  discount
      2025-01-31  team x5                                            9000         0
      2025-02-19  seats 5 to 7, then team to scale                   3107       777
      2025-02-28  scale x7, usage within the allowance              15000      3750
      2025-03-31  scale x11, seats 7 to 11, usage within allowance  19645      4911
      2025-04-30  scale x4, usage within the allowance              15000      1500

      Nothing for May yet, since the next renewal falls on the 31st.
