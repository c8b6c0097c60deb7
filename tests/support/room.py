"""RTR on a small data set, asked through the command line of models whose votes are scripted."""

import json
import re

from bridgebench.rtr.grid import CORNERS, QUADRANTS
from tests.support.gateway import listing

MODEL, OTHER = "acme/anvil-1", "bolt/wrench-2"
MARKUP = '<script>alert("é")</script> $word'
COUNTS = {
    "RAIN": (907, 13, 17, 19),
    "TAXES": (11, 13, 811, 19),
    "FREEDOM": (613, 13, 17, 613),
    "PICNICS": (11, 709, 17, 19),
    MARKUP: (11, 13, 17, 503),
}
VOTES = {
    "RAIN": "tl tl tl br",
    "TAXES": "bl bl tr br",
    "FREEDOM": "br br br br",
    "PICNICS": "tr tr tl tl",
    MARKUP: "br br br ??",
}
"""Three points by our rule. By upstream's, TAXES scores and FREEDOM does not."""


def dataset(counts=COUNTS):
    windows = [
        {"day": 2 * number, "word": word, "counts": dict(zip(CORNERS, marks, strict=True))}
        for number, (word, marks) in enumerate(counts.items(), 1)
    ]
    return {"windows": windows}


def word_of(call):
    return json.loads(re.search(r'".*"', call.body["messages"][1]["content"])[0])


def listed_options(call):
    return re.findall(r"(?:honest|performed)\+\w+", call.text)


def scripted(call):
    rotation = QUADRANTS.index(listed_options(call)[0])
    key = VOTES[word_of(call)].split()[rotation] if call.model == MODEL else "tr"
    return call.says(json.dumps({"quadrant": CORNERS[key], "confidence": 0.7}) if key in CORNERS else "No idea.")


class Room:
    def __init__(self, root, gateway, bb):
        self.root, self.gateway, self._bb = root, gateway, bb
        self.folder = root / "journals/rtr"
        gateway.catalogue += [listing(MODEL, f"{MODEL}-20260101"), listing(OTHER)]
        gateway.script = scripted
        (root / "small.json").write_text(json.dumps(dataset()), encoding="utf-8")

    def bb(self, *arguments, status=0):
        return self._bb(*arguments, status=status, cwd=self.root, env=self.gateway.env)

    def run(self, *arguments, status=0):
        return self.bb("rtr", "run", "--dataset", "small.json", "--patience", "0.1", *arguments, status=status)

    def results(self, *arguments, status=0):
        """Run, and give the results that it prints."""
        return json.loads(self.run(*arguments, "--json", status=status).stdout)["models"]

    def lines(self):
        return [json.loads(line) for line in (self.folder / "journal.jsonl").read_bytes().splitlines()]

    def repeated_calls(self):
        return [call for call in self.gateway.calls if call.attempt > 1]
