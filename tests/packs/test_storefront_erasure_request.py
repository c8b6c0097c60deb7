import csv
import re
import sqlite3
from datetime import date, datetime, timedelta
from itertools import combinations

import pytest


@pytest.fixture
def task(load_task):
    return load_task("storefront-erasure-request")


def rows(text):
    header, *body = ([cell.strip() for cell in line.split("|")] for line in text.splitlines() if "|" in line)
    return [dict(zip(header, row, strict=True)) for row in body]


def exported(task, table):
    return rows(next(part for part in task.artifacts["export"].split("\n\n") if part.startswith(table)))


def logged(task, key):
    return re.search(rf"{key}=(\S+)", task.artifacts["run-log"])[1]


def cutoff(now, months):
    year, month = divmod(now.year * 12 + now.month - 1 - months, 12)
    return f"{now.replace(year=year, month=month + 1):%Y-%m-%d %H:%M:%S}"


def replay(task, months):
    """Run the job's own statements on the exported rows. SQLite compares text as utf8mb4_bin does."""
    db = sqlite3.connect(":memory:")
    tables = task.artifacts["schema"].split("USE shop;")[1]
    db.executescript("PRAGMA foreign_keys = ON;" + re.sub(r"COLLATE \w+", "", tables))
    (customer,) = exported(task, "customers")
    db.execute("INSERT INTO customers VALUES (:id, :email, :display_name)", customer)
    for table, values in {
        "orders": ":id, NULLIF(:customer_id, 'NULL'), :email, 'x', 'x', :status, :placed_at",
        "addresses": ":id, :customer_id, :kind, 'x'",
        "reviews": ":id, :customer_id, :author_name, 'x'",
    }.items():
        db.executemany(f"INSERT INTO {table} VALUES ({values})", exported(task, table))
    now = datetime.fromisoformat(logged(task, "now"))
    arguments = [customer["id"], customer["email"], cutoff(now, months)]
    statements = re.findall(r"""run\(\s*(["'])(.+?)\1,""", task.artifacts["erase-job"], re.S)
    result = {"counts": [db.execute(sql, arguments[: sql.count("?")]).rowcount for _, sql in statements]}
    result["kept"] = ", ".join(str(id_) for (id_,) in db.execute("SELECT id FROM orders WHERE ship_name NOT NULL"))
    result["addresses"] = db.execute("SELECT * FROM addresses").fetchall()
    result["authors"] = dict(db.execute("SELECT id, author_name FROM reviews"))
    db.close()
    return result


def changed_for_the_second_request(task, months):
    """MySQL reports changed rows, not matched ones, and compares the status without regard to case."""
    now = datetime.fromisoformat(re.findall(r"now=(\S+)Z", task.artifacts["run-log"])[1])
    return sum(
        row["placed_at"] < cutoff(now, months)
        and row["status"].lower() != "disputed"
        and {row["email"], row["ship_name"], row["ship_address"]} != {"NULL"}
        for row in exported(task, "Appended")
    )


def test_the_logged_count_fixes_the_orders_and_bounds_the_hold(task):
    runs = {months: replay(task, months) for months in range(40)}
    fitting = [months for months, run in runs.items() if run["counts"][0] == int(logged(task, "blanked"))]
    (kept,) = {runs[months]["kept"] for months in fitting}
    assert f"1. Supported: {kept}." in task.resolution
    resolution = " ".join(task.resolution.split())
    assert f"allows {min(fitting)} to {max(fitting)} months" in resolution
    assert f"would have blanked {runs[24]['counts'][0]} orders" in resolution
    second = int(re.findall(r"blanked=(\d+)", task.artifacts["run-log"])[1])
    low, high = (months for months in fitting if changed_for_the_second_request(task, months) == second)
    assert f"it was {low} or {high} months" in resolution


def test_the_foreign_keys_act_before_the_later_statements(task):
    run = replay(task, 18)
    assert run["counts"][1:] == [1, int(logged(task, "addresses rows")), 0]
    assert not run["addresses"]
    assert f"still {run['authors'][9917]}." in task.resolution


def test_two_sets_of_files_fit_the_logged_bytes_and_blocks(task):
    sizes = {row["file"]: int(row["bytes"]) for row in exported(task, "uploads")}
    candidates = combinations(sizes, int(logged(task, "files")))
    deleted = [names for names in candidates if sum(map(sizes.get, names)) == int(logged(task, "bytes"))]
    resolution = " ".join(task.resolution.split())
    assert "; ".join(" + ".join(names) for names in deleted) in resolution
    first, second = (
        left
        for left in (sizes.keys() - set(names) for names in deleted)
        if sum(-(-sizes[name] // 4096) * 4 for name in left) == int(logged(task, "used_kib"))
    )
    assert "{}, {} and {} for certain".format(*sorted(first & second)) in resolution
    assert "either {} and {} or {} and {}".format(*sorted(first - second), *sorted(second - first)) in resolution


def test_neither_completion_nor_views_are_recorded(task):
    assert "completed" not in task.artifacts["run-log"]
    assert "GET" not in re.search(r"methods: .*", task.artifacts["admin-trail"])[0]


def third_request(task):
    """utf8mb4_bin pads with spaces and minds case. The status column's utf8mb4_0900_ai_ci does neither."""
    block = task.artifacts["export"].split("Request ER-2297")[1]
    customer, email = re.search(r'customer (\d+), whose email is "(.*?)"', block).groups()
    now = datetime.fromisoformat(re.findall(r"now=(\S+)Z", task.artifacts["run-log"])[2])
    kept = [
        {
            row["id"]
            for row in csv.DictReader(block.splitlines()[2:])
            if (row["customer_id"] != customer and row["email"].rstrip(" ") != email)
            or row["placed_at"] >= cutoff(now, months)
            or row["status"].lower() == "disputed"
        }
        for months in (16, 17)
    ]
    return ", ".join(sorted(kept[0] & kept[1])), ", ".join(sorted(kept[0] ^ kept[1]))


def test_the_orders_of_the_third_request(task):
    assert "3. Certainly kept: {}. Cannot be told: {}.".format(*third_request(task)) in " ".join(
        task.resolution.split()
    )


def dumps_the_row(arguments, customer):
    options = [word for word in arguments.split() if word.startswith("-")]
    _, *tables = (word for word in arguments.split() if word not in options)
    if {"-d", "--no-data", "--ignore-table=shop.customers"} & set(options) or (tables and "customers" not in tables):
        return False
    where = re.search(r'"id(<|>=)(\d+)"', arguments)
    return not where or (int(customer) < int(where[2])) == (where[1] == "<")


def surviving_backups(task):
    (customer,) = exported(task, "customers")
    expiries = {
        row["name"]: str(date.fromisoformat(row["taken"][:10]) + timedelta(int(row["keep_days"])))
        for row in rows(task.artifacts["backups"])
        if row["result"] == "ok"
        and customer["created"] < row["taken"] < logged(task, "now").replace("T", " ")
        and dumps_the_row(row["mysqldump_arguments"], customer["id"])
    }
    day = re.search(r"`customers` on (\S+),", " ".join(task.prompt.split()))[1]
    assert day not in expiries.values()
    last = max(expiries, key=expiries.get)
    held = ", ".join(f"{name} ({expiry})" for name, expiry in expiries.items() if expiry > day)
    return f"{held}. The last is {last}, on {expiries[last]}."


def test_the_backups_with_the_row(task):
    assert f"6. Supported: {surviving_backups(task)}" in " ".join(task.resolution.split())
