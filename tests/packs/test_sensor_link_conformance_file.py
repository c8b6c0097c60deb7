import re
from datetime import datetime

import pytest


@pytest.fixture
def task(load_task):
    return load_task("sensor-link-conformance-file")


def flat(text):
    return " ".join(text.split())


def items(text, number):
    parts = re.split(rf"^({number}) ", text, flags=re.M)
    return {key: flat(body) for key, body in zip(parts[1::2], parts[2::2], strict=True)}


def spec(task, revision):
    return items(task.artifacts[f"spec-{revision}"], r"\d\.\d")


def errata(task):
    return items(task.artifacts["errata"].split("History")[0], r"E-\d\d")


def responses(task):
    return [bytes.fromhex(frame) for frame in re.findall(r"device +(48 .*)", task.artifacts["capture"])]


def crc8(crc, data):
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ (0x2F if crc & 0x80 else 0)) & 0xFF
    return crc


def test_the_date_code_makes_the_part_b1(task):
    rev, date, _ = responses(task)
    code = date[3:1:-1].hex()
    assert rev[2] == 0x20
    assert code >= re.search(r"date code is (\d+)", errata(task)["E-02"])[1]
    assert f"date code is {code}" in task.resolution


def test_the_captured_checksums_are_those_of_b1(task):
    for frame in responses(task):
        assert crc8(0xFF, frame[1:-1]) == frame[-1]
        assert frame[-1] not in (crc8(0x00, frame[:-1]), crc8(0xFF, frame[:-1]))
    assert "Initial value 0xFF" in task.resolution


def test_the_corrected_limit_is_the_fifo_and_not_the_burst(task):
    section, corrected = re.search(r'In (\S+), for "32" read "(\d+)"', errata(task)["E-05"]).groups()
    assert spec(task, "b")[section].startswith("FIFO")
    burst = re.search(r"(\d+) bytes, counting LEN and CRC", spec(task, "c")[section])[1]
    assert f"4. {int(burst) - 2} payload bytes and {corrected} samples" in task.resolution


def test_the_reference_quotes_exactly(task):
    for sentence in (
        errata(task)["E-13"].split("Workaround: ")[1],
        re.search(r"The host.*?\.", spec(task, "c")["6.4"])[0],
        re.search(r"The device.*?\.", spec(task, "c")["5.4"])[0],
    ):
        assert f'"{sentence}"' in flat(task.resolution)


def test_the_drivers_citations_lead_elsewhere(task):
    quoted = re.search(r'6\.3: "(.*)"', task.artifacts["driver"])[1]
    assert [name for name, text in task.artifacts.items() if quoted in flat(text)] == ["app-note", "driver"]
    assert "E-12" not in task.artifacts["errata"]
    assert not [text for text in errata(task).values() if "OVF" in text and "B1" in text]
    assert not re.search(r"\d ms", spec(task, "c")["5.4"])


def test_the_vendor_only_quoted_the_assurance_back(task):
    words = re.search(r'case 30918: "(.*)"', task.artifacts["draft"])[1]
    (line,) = (line for line in task.artifacts["support-case"].splitlines() if words in line)
    assert line.startswith(">")


def test_the_driver_accepts_two_responses_that_our_part_did_not_send(task):
    received = re.findall(r"^(R\d) +(.*)", task.artifacts["capture"], re.M)
    frames = {name: bytes.fromhex(frame) for name, frame in received}
    bad = [name for name, frame in frames.items() if crc8(0xFF, frame[1:-1]) != frame[-1]]
    assert all(crc8(0x00, frames[name][:-1]) == frames[name][-1] for name in bad)
    assert f"Discard {' and '.join(bad)} " in flat(task.resolution)


def exact_quotations(task):
    sources = {
        "revision B": spec(task, "b"),
        "revision C": spec(task, "c"),
        "errata": errata(task),
        "AN-17": {key[0]: text for key, text in items(task.artifacts["app-note"], r"\d\.").items()},
    }
    quotations = re.findall(r'(Q\d+) \| (.*) (\S+) \| "(.*)"', task.artifacts["draft"])
    return ", ".join(name for name, source, place, words in quotations if words in sources[source][place])


def test_which_draft_quotations_are_exact(task):
    assert f"at the cited place: {exact_quotations(task)}." in flat(task.resolution)


def waits(task):
    sheet = errata(task)
    earliest, first_b1 = re.search(r"before (\d+)", sheet["E-06"])[1], re.search(r"is (\d+) or", sheet["E-02"])[1]

    def wait(silicon):
        texts = [sheet[name] for name in ("E-13", "E-03") if silicon in sheet[name].split(".")[0]]
        return re.search(r"at least (\d+) us", [*texts, spec(task, "c")["5.2"]][0])[1]

    answers = []
    pattern = r"(U\d+) +\| (\d\d) +\| (\d\d) (\d\d) \| \S+ +\| (\S+)"
    for unit, rev, first, second, fitted in re.findall(pattern, task.artifacts["draft"]):
        latest = f"{datetime.fromisoformat(fitted):%y%V}"  # no part is fitted before it is made
        fits = {" AB"[int(rev[0])] + rev[1]: True}
        if rev == "20":
            fits = {
                "B1": first_b1 <= second + first <= latest,
                "B0": earliest <= first + second < min(first_b1, latest),
            }
        assert any(fits.values())
        answers.append(f"{unit} {' or '.join(wait(silicon) for silicon in fits if fits[silicon])} us")
    return "; ".join(answers)


def test_the_wait_of_each_returned_unit(task):
    assert f"5. {waits(task)}." in flat(task.resolution)
