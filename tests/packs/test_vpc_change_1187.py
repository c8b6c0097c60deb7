"""Allocate the subnets, and evaluate the routes and filters, from the Terraform in the task."""

import re
from datetime import datetime
from ipaddress import ip_address, ip_network

import pytest


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("vpc-change-1187")


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def layout(task):
    return re.findall(r'name = "(\S+)", zone = "(.)", tier = "(\w+)", newbits = (\d)', task.artifacts["network-tf"])


def host(task, name):
    return ip_address(re.search(rf"^  {name} +([\d.]+)", task.artifacts["handbook"], re.M)[1])


def allocate(task, entries):
    vpc = ip_network(re.search(r'vpc_cidr += "(.*)"', task.artifacts["prod-tfvars"])[1])
    subnets, free = {}, vpc[0]
    for name, _, _, newbits in entries:
        subnets[name] = next(block for block in vpc.subnets(int(newbits)) if block[0] >= free)
        free = subnets[name][-1] + 1
    return subnets


def test_ingest_misses_the_reserved_block(task):
    subnets = allocate(task, layout(task))
    reserved = ip_network(re.search(r"(\S+) +firewall endpoints", task.artifacts["handbook"])[1])
    assert not subnets["ingest"].overlaps(reserved)
    assert f"at {subnets['ingest']}" in answer(task, 1)


def test_filters(task):
    tfvars = task.artifacts["prod-tfvars"]
    pattern = r'rule_no = (\d+), action = "(\w+)", protocol = "tcp", from = (\d+), to = (\d+), cidr = "(.*?)"'
    acl = sorted(re.findall(pattern, tfvars.split("acl_ingress")[0]))
    group = re.findall(r'port = 5432, cidr = "(.*?)"', tfvars.split("workers =")[1])

    def verdicts(name):
        address = host(task, name)
        rule = next(r for r in acl if int(r[2]) <= 5432 <= int(r[3]) and address in ip_network(r[4]))
        return f"rule {rule[0]}", rule[1], any(address in ip_network(cidr) for cidr in group)

    assert verdicts("catalog-db")[1:] == ("allow", True)
    assert verdicts("reporting-db")[1:] == ("deny", True)
    rule, *outcome = verdicts("ledger-db")
    assert outcome == ["allow", False]
    assert rule in answer(task, 3)


def test_route_gap(task):
    log = task.artifacts["apply-log"]
    table = re.search(r'"b" = "(\S+)"', log)[1]
    deleted, created = (datetime.strptime(t, "%H:%M:%S") for t in re.findall(rf"(\S+) +\w+ +{table} +\S+ +-", log))
    assert answer(task, 4).startswith(f"{(created - deleted).seconds} seconds")


def test_no_nat_gateway_was_destroyed(task):
    log = task.artifacts["apply-log"]
    assert "-var-file=env/prod.tfvars" in log
    assert "single_nat_gateway = false" in task.artifacts["prod-tfvars"]
    assert int(re.search(r"(\d+) destroyed", log)[1]) == len(re.findall(r"DeleteRoute .* -$", log, re.M))
    assert answer(task, 5).startswith("False premise")


def test_volumes(task):
    tiers = {name: tier for name, _, tier, _ in layout(task)}
    before, after = re.findall(r'peered_cidrs += \["(.*)"\]', task.artifacts["change-1187"])
    transit = re.search(r'destination_cidr_block = "(.*)"\n +transit', task.artifacts["network-tf"])[1]
    flows = re.findall(r"^(\S+) +\S+ +([\d.]+) +\d+ +(\d+)$", task.artifacts["traffic"], re.M)

    def volume(target, peered):
        total = 0
        for source, address, gb in flows:
            routes = {transit: "transit"}
            if tiers[source] == "private":
                routes = {peered: "peering", **routes, "0.0.0.0/0": "nat"}  # longest prefix first
            if next(hop for cidr, hop in routes.items() if ip_address(address) in ip_network(cidr)) == target:
                total += int(gb)
        return total

    moved = volume("transit", after) - volume("transit", before)
    price = float(re.search(r"transit gateway processing +\$(\S+)", task.artifacts["handbook"])[1])
    assert answer(task, 7).startswith(f"${moved * price:.2f} a day, for {moved:,} GB")


def test_draft_layout(task):
    entries = layout(task)
    pattern = r'name = "(\S+)", zone = "(.)", tier = "(\w+)", newbits = (\d) } after ([\w-]+)'
    for *entry, previous in re.findall(pattern, task.artifacts["review-thread"]):
        entries.insert([name for name, *_ in entries].index(previous) + 1, entry)
    before, after = allocate(task, layout(task)), allocate(task, entries)
    moved = {f"{name} to {after[name]}" for name in before if after[name] != before[name]}
    assert moved == set(re.findall(r"moves (\S+ to [\d.]+/\d+)", answer(task, 9)))
    assert f"ingest stays at {after['ingest']}" in answer(task, 9)
    reserved = [ip_network(cidr) for cidr in re.findall(r"^  ([\d.]+/\d+)", task.artifacts["handbook"], re.M)]
    (clash,) = (name for name, block in after.items() if any(map(block.overlaps, reserved)))
    assert f"{clash} alone overlaps" in answer(task, 9)


def test_draft_peering(task):
    draft = task.artifacts["review-thread"]
    peered = [ip_network(cidr) for cidr in re.findall(r"[\d.]+/\d+", re.search(r"peered_cidrs = .*", draft)[0])]
    pattern = r'rule_no = (\d+), action = "(\w+)", protocol = "tcp", from = (\d+), to = (\d+), cidr = "(.*?)"'
    egress, ingress = task.artifacts["prod-tfvars"].split("acl_ingress")

    def allows(rules, address, port):
        for _, action, low, high, cidr in sorted(re.findall(pattern, rules)):
            if int(low) <= port <= int(high) and address in ip_network(cidr):
                return action == "allow"
        return False

    total = 0
    for text, port, gb in re.findall(r"([\d.]+) +(\d+) +(\d+)$", task.artifacts["traffic"], re.M):
        address = ip_address(text)
        passes = allows(egress, address, int(port)) and allows(ingress + draft, address, 32768)
        if passes and any(address in block for block in peered):
            total += int(gb)
    assert answer(task, 10).startswith(f"{total:,} GB")


def checks(task):
    """Map each fate (group, acl, route, peering, transit or nat) to the checks that meet it."""
    tfvars, subnets = task.artifacts["prod-tfvars"], allocate(task, layout(task))
    pattern = r'rule_no = (\d+), action = "(\w+)", protocol = "tcp", from = (\d+), to = (\d+), cidr = "(.*?)"'
    acl = sorted(re.findall(pattern, tfvars.split("acl_ingress")[0]))
    groups = dict(re.findall(r"^  (\w+) += (\[.*)", tfvars, re.M))
    peered = ip_network(re.search(r'peered_cidrs += \["(.*)"', tfvars)[1])
    fates = {}
    for line in re.findall(r"^K\d\d .*", task.artifacts["traffic"], re.M):
        check, source, names, target, port = line.split()
        address = ip_address(target)
        (private,) = (tier == "private" for name, _, tier, _ in layout(task) if ip_address(source) in subnets[name])
        cidrs = re.findall(rf'port = {port}, cidr = "(.*?)"', "".join(map(groups.get, names.split("+"))))
        actions = (r[1] for r in acl if int(r[2]) <= int(port) <= int(r[3]) and address in ip_network(r[4]))
        if not any(address in ip_network(cidr) for cidr in cidrs):
            fate = "group"
        elif private and next(actions, "deny") == "deny":
            fate = "acl"
        elif private and address in peered:
            fate = "peering"
        elif address in ip_network("172.16.0.0/12"):
            fate = "transit"
        else:
            fate = "nat" if private else "route"
        fates.setdefault(fate, []).append(check)
    return {fate: ", ".join(names) for fate, names in fates.items()}


def test_proposed_checks(task):
    fates = checks(task)
    assert "Security groups stop {group}. The private ACL stops {acl}. No route: {route}.".format(**fates) in answer(
        task, 2
    )
    assert answer(task, 6).startswith("Transit gateway: {transit}. NAT: {nat}. The rest ({peering})".format(**fates))
