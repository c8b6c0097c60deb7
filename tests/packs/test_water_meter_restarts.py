"""Models the journal byte by byte. The layout comes from the C source, and the page sizes from the bench results."""

import re
from binascii import crc_hqx
from itertools import groupby

import pytest

PAGES = (8, 16, 32, 64, 128)


def layout(source, packed):
    fields, end = {}, 0
    for bits, name in re.findall(r"int(\d+)_t +(\w+);", source[source.index("typedef") : source.index("} record_t")]):
        size = int(bits) // 8
        start = end if packed else end + -end % size
        end = start + size
        fields[name] = slice(start, end)
    return fields, end if packed else end + -end % 4


class Meter:
    def __init__(self, artifacts, firmware, page, **defines):
        self.define = {k: int(v, 0) for k, v in re.findall(r"#define (\w+) (\d\w*)", artifacts["headers"])} | defines
        source = artifacts["journal"] if firmware == "2.4" else re.sub(r"(?m)^\+.*", "", artifacts["release"])
        packed = source.index('"target.h"') < source.index('"compiler.h"')
        self.fields, self.size = layout(artifacts["journal"], packed)
        self.slots = self.define["JOURNAL_BYTES"] // self.size
        self.scale_range = [int(bound) for bound in re.findall(r"settings.scale [<>=] (\d+)", artifacts["driver"])]
        self.page, self.memory, self.alarms = page, bytearray(b"\xff" * 512), 0
        self.write(self.define["SETTINGS_BASE"], (250).to_bytes(2, "little"))

    def write(self, address, data):
        while data:
            length = self.define["EE_CHUNK"] - address % self.define["EE_CHUNK"]
            for offset, byte in enumerate(data[:length]):
                self.memory[address - address % self.page + (address + offset) % self.page] = byte
            address, data = address + length, data[length:]

    def crc(self, record):
        return crc_hqx(record[: self.fields["crc"].start], 0xFFFF)

    def get(self, record, name):
        return int.from_bytes(record[self.fields[name]], "little")

    def put(self, record, name, value):
        record[self.fields[name]] = value.to_bytes(len(record[self.fields[name]]), "little")

    def save(self):
        self.total += 10
        record = bytearray(self.size)
        flags = self.define["FLAG_RUNNING"] | self.alarms
        for name, value in {"seq": self.seq, "litres": self.total, "temperature": 19, "flags": flags}.items():
            self.put(record, name, value)
        self.put(record, "crc", self.crc(record))
        self.write(self.define["JOURNAL_BASE"] + self.slot * self.size, record)
        self.seq, self.slot = (self.seq + 1) % 65536, (self.slot + 1) % self.slots

    def restart(self):
        self.total, self.seq, self.slot, best = 0, 0, 0, -1
        for slot in range(self.slots):
            record = self.memory[self.define["JOURNAL_BASE"] + slot * self.size :][: self.size]
            if self.get(record, "crc") == self.crc(record) and self.get(record, "seq") > best:
                best, self.total = self.get(record, "seq"), self.get(record, "litres")
                self.seq, self.slot = (best + 1) % 65536, (slot + 1) % self.slots
        scale = int.from_bytes(self.memory[self.define["SETTINGS_BASE"] :][:2], "little")
        lowest, highest, default = self.scale_range
        return self.total, scale if lowest <= scale <= highest else default

    def play(self, first_seq, script):
        self.total, self.seq, self.slot, reports = 0, int(first_seq), 0, []
        for command, *argument in map(str.split, script.split(";")):
            if command == "restart":
                reports.append(self.restart())
            elif command == "alarms":
                self.alarms = int(argument[0], 0)
            else:
                for _ in range(int(argument[0])):
                    self.save()
        return reports


def joined(values):
    return ", ".join(map(str, values))


@pytest.fixture
def task(load_task):
    return load_task("water-meter-restarts")


def test_reference_follows_from_the_bench(task):
    runs = re.findall(r"^T\d +(\S+) +(\w) +(\d+) +(.*restart) +(\d+) +(\d+)$", task.artifacts["bench"], re.M)
    assert len(runs) == 9

    def fits(lot, page):
        return all(
            Meter(task.artifacts, firmware, page).play(seq, script) == [(int(total), int(scale))]
            for firmware, run_lot, seq, script, total, scale in runs
            if run_lot == lot
        )

    def meter(page, **defines):
        return Meter(task.artifacts, "2.4", page, **defines)

    def after(saves, page, **defines):
        return meter(page, **defines).play(100, f"save {saves}; restart")[0]

    assert fits("A", 64)
    (b,), (c,) = ([page for page in PAGES if fits(lot, page)] for lot in "BC")

    def lots(firmware, saves, behind, scale):
        # Only the last laps of the ring matter, and 48 saves are whole laps in either firmware.
        played = 48 + int(saves) % 48
        script, report = f"save {played}; restart", (10 * (played - int(behind)), int(scale))
        pages = {"A": 64, "B": b, "C": c}
        first = int(saves) - played
        return [lot for lot in pages if Meter(task.artifacts, firmware, pages[lot]).play(first, script) == [report]]

    returns = re.findall(r"^(M\d) +(\S+) +(\d+) +(\d+) +(\d+)", task.artifacts["returns"], re.M)
    chain = re.search(r"first seq (\d+), script `(alarms.*?)`", task.prompt, re.S).groups()
    moved = {"JOURNAL_BASE": int(re.search(r"JOURNAL_BASE to (\w+)", task.artifacts["ticket"])[1], 0)}
    script, low, high = re.search(r"`(save[^`]*)`. For each first seq from (\d+) to (\d+)", task.prompt).groups()
    spans = [
        ("-".join(map(str, sorted({min(seqs := list(group)), max(seqs)}))), total)
        for total, group in groupby(range(int(low), int(high) + 1), lambda seq: meter(b).play(seq, script)[-1][0])
    ]
    answers = [
        f"The include order in commit 2, which makes a record {meter(b).size} bytes, in {meter(b).slots} slots",
        f"The write page: {b} bytes for lot B and {c} for lot C",
        f"The {after(23, b)[1]} is the flags field of the record in slot 0",
        f"newer() fails when seq wraps. On 2.4 the total would be {meter(64).play(*runs[8][2:4])[0][0]}",
        joined(after(n, b)[0] for n in range(13, 25)),
        "N = " + joined(n for n in range(1, 13) if after(n, c)[0] == 10 * n),
        joined(meter(b).play(*chain)),
        "Total {}, scale {}; wrong for N = ".format(*after(23, b, **moved))
        + joined(n for n in range(13, 25) if after(n, b, **moved)[0] != 10 * n),
        "; ".join(f"{name} {joined(lots(*facts)) or 'none'}" for name, *facts in returns),
        joined(f"{span}: {total}" for span, total in spans),
    ]
    resolution = " ".join(task.resolution.split())
    for number, answer in enumerate(answers, 1):
        assert f"{number}. {answer}." in resolution
