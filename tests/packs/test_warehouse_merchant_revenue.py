import re
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest

DAY = date(2026, 6, 15)
JUNE_OFFSETS = {"UTC": 0, "Europe/Berlin": 2, "America/New_York": -4}


@pytest.fixture
def task(load_task):
    return load_task("warehouse-merchant-revenue")


def rows(text):
    header, *body = ([cell.strip() for cell in line.split("|")] for line in text.splitlines())
    return [dict(zip(header, row, strict=True)) for row in body]


def local(instant, zone):
    return datetime.fromisoformat(instant).astimezone(UTC).replace(tzinfo=None) + timedelta(hours=JUNE_OFFSETS[zone])


def orders(task, release, zone, merchant="m-204"):
    tables = dict(part.split("\n", 1) for part in task.artifacts["events"].split("\n\n"))
    events = [row for row in rows(tables[merchant]) if local(row["paid_at"], zone).date() == DAY]
    if release == "3.8.2":
        events = [row for row in events if row["status"] == "settled"]
    newest = {row["order_id"]: row for row in sorted(events, key=lambda row: int(row["seq"]))}
    return [row for row in newest.values() if row["status"] == "settled"]


def rates(task, before):
    bulletins = (row for row in rows(task.artifacts["rates"]) if local(row["published"], "Europe/Berlin") < before)
    return {row["currency"]: Decimal(row["eur_rate"]) for row in bulletins}


def revenue(selected, eur_rates, yen_scale=100):
    scales = {"EUR": 100, "GBP": 100, "CHF": 100, "JPY": yen_scale}
    return sum(round(int(row["amount"]) * eur_rates[row["currency"]] / scales[row["currency"]], 2) for row in selected)


def test_one_release_and_zone_give_the_published_row(task):
    loaded = rates(task, datetime(2026, 6, 16))
    totals = {
        (release, zone): str(revenue(orders(task, release, zone), loaded))
        for release in ("3.8.2", "3.9.0")
        for zone in JUNE_OFFSETS
    }
    published, count, billable = re.search(r"^m-204 +\S+ +(.*)", task.artifacts["mart"], re.M)[1].split()
    ((release, zone),) = (key for key, total in totals.items() if total == published)
    assert f"the logic of {release}, although" in task.resolution
    assert f"{zone}, although" in task.resolution
    assert all(total in task.resolution for total in totals.values())

    counted = orders(task, release, zone)
    assert (len(counted), sum(row["amount"] != "0" for row in counted)) == (int(count), int(billable))


def test_the_policy_figure_depends_on_the_unit_of_yen(task):
    hour = int(re.search(r"close at (\d+):00", task.artifacts["policy"])[1])
    closing = rates(task, datetime(2026, 6, 16, hour))
    settled = orders(task, "3.9.0", "Europe/Berlin")
    assert f"5. {closing['GBP']}," in task.resolution
    assert f"{revenue(settled, closing)} if `amount` is in hundredths" in task.resolution
    assert f"{revenue(settled, closing, yen_scale=1)} if JPY is in whole yen" in task.resolution
    assert f"I get {revenue(settled, rates(task, datetime.max))}" in task.artifacts["thread"]


def test_the_oldest_partition_rules_out_one_retention_period(task):
    oldest, today = map(date.fromisoformat, re.search(r"^([\d-]{10})  (\S+)", task.artifacts["mart"], re.M).groups())
    age = (today - oldest).days
    assert [days for days in re.findall(r"(\d+) days", task.artifacts["data-docs"]) if int(days) >= age] == ["45", "60"]
    assert f"at {age} days old" in task.resolution


def test_may_missed_the_volume_threshold(task):
    policy = task.artifacts["policy"]
    gross, refunds = map(Decimal, re.search(r"2026-05 \| (\S+) +\| (\S+)", policy).groups())
    assert gross - refunds < int(re.search(r"EUR ([\d,]+)", policy)[1].replace(",", "")) < gross
    assert f"it was {gross - refunds}" in task.resolution


def test_the_second_merchants_row_and_correction(task):
    loaded, closing = rates(task, datetime(2026, 6, 16)), rates(task, datetime(2026, 6, 16, 18))
    joined = [row for row in orders(task, "3.8.2", "UTC", "m-317") if row["currency"] in loaded]
    published = revenue(joined, loaded)
    assert f"9. {published} and {len(joined)} orders" in task.resolution
    settled = orders(task, "3.9.0", "Europe/Berlin", "m-317")
    (due,) = {revenue(settled, closing, yen_scale) for yen_scale in (1, 100)}
    assert f"10. An increase of {due - published}, to the policy figure of {due}" in task.resolution


def sister_shops(task):
    """The orders only in m-431's row, those only in its policy figure, and those on m-413's tile."""
    table = "m-431 and m-413, with paid_at as the checkout sent it"
    loaded = rates(task, datetime(2026, 6, 16))
    published = [row for row in orders(task, "3.8.2", "UTC", table) if row["currency"] in loaded]
    counted, due = (
        {row["order_id"] for row in selected if row["merchant_id"] == "m-431"}
        for selected in (published, orders(task, "3.9.0", "Europe/Berlin", table))
    )
    tile = [row["order_id"] for row in published if row["merchant_id"] == "m-413" and row["amount"] != "0"]
    return sorted(counted - due), sorted(due - counted), sorted(tile)


def test_the_sister_shops(task):
    extra, missing, tile = sister_shops(task)
    resolution = " ".join(task.resolution.split())
    assert f"3. Only in the row: {', '.join(extra)}. Only under the policy: {', '.join(missing)}." in resolution
    assert f"4. {len(tile)} orders: {', '.join(tile)}." in resolution
