"""Recompute pay from the time entries, and replay the job log against the bank's idempotency rules."""

import re
from collections import defaultdict
from datetime import date, datetime, timedelta
from fractions import Fraction

import pytest


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("payroll-run-4471")


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def dollars(cents):
    return f"${float(cents) / 100:,.2f}"


def rows(text):
    header, *lines = text.split("\n\n")[0].splitlines()
    lines += re.findall(r"^9\d{3} .*", text.partition("\n\n")[2], re.M)
    return [dict(zip(header.split(), line.split(), strict=True)) for line in lines]


def weeks(task, employee, now="2026-03-18T07:12", first_weekday=0, period=("2026-03-02", "2026-03-15")):
    """Map each week's first day to (exact cents, overtime minutes, rate)."""
    minutes = defaultdict(lambda: {"worked": 0, "leave": 0})
    for entry in rows(task.artifacts["time-entries"]):
        paid = entry["kind"] in ("worked", "leave") and "-" < entry["approved_at"] <= now
        if entry["employee"] == employee and paid and period[0] <= entry["work_date"] <= period[1]:
            day = date.fromisoformat(entry["work_date"])
            minutes[str(day - timedelta((day.weekday() - first_weekday) % 7))][entry["kind"]] += int(entry["minutes"])
    limit = int(re.search(r"WEEKLY_LIMIT = (\d+)", task.artifacts["payroll-code"])[1])
    rates = [row for row in rows(task.artifacts["employees"]) if row["employee"] == employee]
    result = {}
    for start, week in minutes.items():
        rate = int([row for row in rates if row["effective_on"] <= start][-1]["cents_per_hour"])
        overtime = max(week["worked"] - limit, 0)
        result[start] = Fraction(rate * (2 * sum(week.values()) + overtime), 120), overtime, rate
    return result


def requests(task):
    pattern = r"(\d\d:\d\d):\d\d \S+ sent run=(\d+) employee=(\S+) net=(\d+)"
    return [(time, run, who, int(net)) for time, run, who, net in re.findall(pattern, task.artifacts["job-log"])]


def transfers(task, sent):
    life = 60 * int(re.search(r"kept for (\d+) hours", task.artifacts["bank-api"])[1])
    stored, created = {}, []
    for time, *key in sorted(sent):
        minute = 60 * int(time[:2]) + int(time[3:])
        if minute >= stored.get(tuple(key), 0):
            stored[tuple(key)] = minute + life
            created.append(key)
    return created


def test_logged_pay_follows_from_the_entries(task):
    deductions = {row["employee"]: int(row["deduction_cents"]) for row in rows(task.artifacts["employees"])}
    for time, run, who, net in requests(task):
        if run == "4471":
            gross = sum(round(exact) for exact, _, _ in weeks(task, who, f"2026-03-18T{time}").values())
            assert gross - deductions[who] == net


def test_rounding(task):
    amounts = [exact for exact, _, _ in weeks(task, "E-202").values()]
    assert all(amount.denominator != 2 for amount in amounts)
    assert f"both give {dollars(sum(map(round, amounts)))}" in answer(task, 2)
    assert f"so {dollars(round(sum(amounts)))}" in answer(task, 2)
    staff = {row["employee"] for row in rows(task.artifacts["employees"])}
    change = sum(int(exact + Fraction(1, 2)) - round(exact) for who in staff for exact, *_ in weeks(task, who).values())
    assert f"rise by {dollars(change)}" in answer(task, 8)


def test_the_balance_settles_the_timed_out_call(task):
    figures = re.findall(r"[\d,]+\.\d\d", task.artifacts["bank-summary"])
    *credits, closing = (int(re.sub(r"\D", "", figure)) for figure in figures)
    fee = int(re.search(r"fee of \$0\.(\d\d)", task.artifacts["bank-api"])[1])
    sent = requests(task)
    made = transfers(task, sent)
    assert sum(net + fee for *_, net in made) == sum(credits) - closing
    (once,) = (net for _, who, net in made if who == "E-203")
    assert f"one transfer, of {dollars(once)}" in answer(task, 4)
    otherwise = transfers(task, [*sent, ("01:00", "4471", "E-203", once)])
    assert f"would be {dollars(sum(net + fee for *_, net in otherwise))}" in answer(task, 4)
    earlier, _ = (net for _, who, net in made if who == "E-205")
    assert answer(task, 3).startswith(dollars(earlier))
    assert answer(task, 6).startswith(dollars(sum(net for run, _, net in made if run == "4471")))


def test_retrying_all_night(task):
    deductions = {row["employee"]: int(row["deduction_cents"]) for row in rows(task.artifacts["employees"])}
    account = datetime.fromisoformat(re.search(r"created at\s+(\S+)\.", task.artifacts["employees"])[1])
    now = datetime.fromisoformat("2026-03-18T" + re.search(r"(\S+) .* attempt=2", task.artifacts["job-log"])[1])
    minutes, seconds = map(int, re.search(r"(\d+)\s+minutes\s+(\d+)\s+seconds", task.prompt).groups())
    real = [request for request in requests(task) if request[1] == "4471"]
    sent = [request for request in real if request[0] <= f"{now:%H:%M}"]
    while now < account:
        now += timedelta(minutes=minutes, seconds=seconds)
        for who, deduction in deductions.items():
            if who != "E-206" or now >= account:
                gross = sum(round(exact) for exact, *_ in weeks(task, who, now.isoformat()).values())
                sent.append((f"{now:%H:%M}", "4471", who, gross - deduction))
    paid, would_pay = (sum(net for *_, net in transfers(task, calls)) for calls in (real, sent))
    assert f"{dollars(would_pay - paid)} more, {dollars(would_pay)} in all" in answer(task, 9)


def test_sunday_weeks(task):
    def gross(who, first_weekday):
        return sum(round(exact) for exact, *_ in weeks(task, who, first_weekday=first_weekday).values())

    assert answer(task, 10).startswith(f"E-203: {dollars(gross('E-203', 6))}")
    assert all(gross(who, 6) == gross(who, 0) for who in ("E-201", "E-202", "E-204", "E-205"))
    with pytest.raises(IndexError):  # no rate is in force on the first Sunday
        gross("E-206", 6)


def next_period(task):
    staff = sorted({row["employee"] for row in rows(task.artifacts["employees"])})
    pay = {who: weeks(task, who, "2026-03-31T12:00", period=("2026-03-16", "2026-03-29")) for who in staff}
    overtime = "; ".join(
        f"{who}, week of {start[-2:]} March, {minutes} minutes"
        for who in staff
        for start, (_, minutes, _) in sorted(pay[who].items())
        if minutes
    )
    return pay, overtime, {who: dollars(sum(round(exact) for exact, *_ in pay[who].values())) for who in staff}


def test_next_period(task):
    pay, overtime, gross = next_period(task)
    assert answer(task, 1).startswith(f"{overtime}.")
    assert answer(task, 5).startswith(f"E-204: {gross['E-204']}. E-205: {gross['E-205']}.")
    assert pay["E-204"]["2026-03-23"][1] == 0
