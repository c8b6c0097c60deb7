"""Pass the task's samples through its schemas and Kotlin handlers, with a small protobuf codec."""

import re
from itertools import permutations
from types import SimpleNamespace

import pytest
import yaml

FIELD = re.compile(r"^( +)(optional|repeated)? ?(\w+) (\w+) = (\d+)(?: \[default = (\d+)\])?;", re.M)


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def read_varint(stream):
    byte = stream.pop(0)
    return byte if byte < 128 else byte & 127 | read_varint(stream) << 7


def record(number, value):
    if isinstance(value, bytes):
        return varint(number << 3 | 2) + varint(len(value)) + value
    return varint(number << 3) + varint(value)


def signed(number, bits):
    return (number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


READERS = {
    "int32": lambda raw: signed(raw, 32),
    "int64": lambda raw: signed(raw, 64),
    "uint32": lambda raw: raw % 2**32,
    "sint32": lambda raw: (raw % 2**32 >> 1) ^ -(raw & 1),
    "bool": bool,
    "string": bytes.decode,
}


class Schema:
    def __init__(self, text):
        self.proto2 = "proto2" in text
        self.enums = {
            name: {member: int(number) for member, number in re.findall(r"(\w+) = (\d+)", body)}
            for name, body in re.findall(r"enum (\w+) \{(.*)\}", text)
        }
        self.messages = {
            message: {
                int(number): SimpleNamespace(name=name, kind=kind, label=label, oneof=len(pad) > 2, default=default)
                for pad, label, kind, name, number, default in FIELD.findall(body)
            }
            for message, body in re.findall(r"message (\w+) \{(.*?)^\}", text, flags=re.S | re.M)
        }

    def assign(self, message, field, value):
        for other in self.messages["Shipment"].values():
            if field.oneof and other.oneof:
                message.pop(other.name, None)
        message[field.name] = value

    def parse(self, data, kind="Shipment"):
        stream, message, unknown = list(data), {}, []
        while stream:
            number, delimited = divmod(read_varint(stream), 8)
            raw = read_varint(stream)
            if delimited:
                raw, stream = bytes(stream[:raw]), stream[raw:]
            field = self.messages[kind].get(number)
            # Every enum number fits in one byte, so a packed list is just its bytes.
            for value in raw if delimited and field and field.kind in self.enums else [raw]:
                closed = field and self.proto2 and self.enums.get(field.kind)
                if not field or (closed and value not in closed.values()):
                    unknown.append((number, value))
                    continue
                if field.kind in self.messages:
                    earlier = {} if field.label == "repeated" else message.get(field.name, {})
                    value = earlier | self.parse(value, field.kind)[0]
                elif field.kind in READERS:
                    value = READERS[field.kind](value)
                if field.label == "repeated":
                    value = [*message.get(field.name, []), value]
                self.assign(message, field, value)
        return message, unknown

    def encode(self, kind, value):
        if kind in self.messages:
            return self.write(value, kind=kind)
        if kind == "sint32":
            return (value << 1 ^ value >> 31) % 2**32
        return value.encode() if kind == "string" else self.enums.get(kind, {}).get(value, value)

    def write(self, message, unknown=(), kind="Shipment"):
        records = []
        for number, field in sorted(self.messages[kind].items()):
            if field.name in message:
                values = message[field.name] if field.label == "repeated" else [message[field.name]]
                values = [self.encode(field.kind, value) for value in values]
                if field.label == "repeated" and field.kind in self.enums and not self.proto2:
                    values = [bytes(values)]
                records += [(number, value) for value in values if value or field.label or field.oneof]
        return b"".join(record(*item) for item in records + sorted(unknown, key=lambda item: item[0]))

    def run(self, kotlin, message):
        """Run the statements of a copy block, each of which is an assignment with an optional condition."""
        fields = {field.name: field for field in self.messages["Shipment"].values()}
        kotlin = re.sub(r"\b([A-Z]\w+)\.([A-Z_]+)\b", lambda found: str(self.enums[found[1]][found[2]]), kotlin)
        kotlin = re.sub(r"(?<=[a-z])[A-Z]", lambda found: "_" + found[0].lower(), kotlin)
        kotlin = re.sub(r"has_(\w+)\(\)", r"('\1' in message)", re.sub(r"(\w+)\.size", r"len(\1)", kotlin))
        kotlin = re.sub(r"box\.(\w+)", r"message.get('box', {}).get('\1', 0)", kotlin)
        for line in kotlin.replace("!", "not ").replace("&&", "and").splitlines()[2:-1]:
            condition, name, sign, operand = re.fullmatch(r" +(?:if \((.*)\) )?(\w+) ([+-]?)= (.*)", line).groups()
            defaults = {f.name: [] if f.label == "repeated" else int(f.default or 0) for f in fields.values()}
            scope = defaults | message | {"message": message}
            if eval(condition or "True", scope):
                operand = f"[{operand}]" if fields[name].label == "repeated" else operand
                self.assign(message, fields[name], eval(f"{name} {sign} {operand}" if sign else operand, scope))


def releases(artifacts, unforced):
    rows = [line.split() for line in artifacts["build-report"].splitlines()[4:]]
    return {name: max(asked) if forced == "-" or name == unforced else forced for name, *asked, forced in rows}


def sections(text):
    _, *parts = re.split(r"// ===== \w+ (\S+) =====", text)
    return {name: part.strip() for name, part in zip(parts[::2], parts[1::2], strict=True)}


def deliver(artifacts, name, proposal=None):
    """Return what the printer reads, and the bytes that each hop emitted."""
    texts, ported = sections(artifacts["schemas"]), proposal == "P3"
    schemas = {name: Schema(texts[release]) for name, release in releases(artifacts, ported and "router").items()}
    code = {"ledger": artifacts["ledger"], "router": sections(artifacts["router"])["next" if ported else "main"]}
    sample = yaml.safe_load(artifacts["samples"])[name]
    rules = yaml.safe_load(artifacts["topology"])["rules"]
    rules = [rule for rule in rules if proposal != "P2" or rule["when"].get("region") != "west"]
    emitted = [schemas["checkout"].write(sample["message"])]
    for hop in next(rule["hops"] for rule in rules if rule["when"].items() <= sample["envelope"].items()):
        message, unknown = schemas[hop].parse(emitted[-1])
        schemas[hop].run(code[hop], message)
        emitted.append(schemas[hop].write(message, () if (proposal, hop) == ("P1", "router") else unknown))
    printer = schemas["printer"]
    message, _ = printer.parse(emitted[-1])
    service, handling = ({n: member for member, n in printer.enums[enum].items()} for enum in ("Service", "Handling"))
    message["service"] = service[message.get("service", 0)]
    message["handling"] = [handling[number] for number in message["handling"]]
    (message["destination"],) = (f"{key} {message[key]}" for key in ("address", "store", "locker") if key in message)
    return {"attempts": "unset", "temp_c": 0} | message, emitted[1:]


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("shipment-schema-rollout")


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


@pytest.mark.parametrize(
    ("number", "sample", "proposal", "fields"),
    [
        (1, "s1", None, "weight_mg temp_c notes boxes"),
        (2, "s1", None, "service destination attempts signatures handling fee"),
        (3, "s2", None, "weight_mg temp_c destination attempts handling fee"),
        (4, "s3", None, "temp_c service destination attempts handling fee"),
        (5, "s4", None, "weight_mg temp_c destination attempts handling fee"),
        (7, "s1", "P1", "service destination handling fee"),
        (8, "s2", "P2", "temp_c destination attempts handling fee"),
        (9, "s3", "P3", "temp_c destination attempts handling fee"),
    ],
)
def test_printer(task, number, sample, proposal, fields):
    message, _ = deliver(task.artifacts, sample, proposal)
    expected = "; ".join(f"{field} = {message[field]}" for field in fields.split()).replace("'", "")
    assert answer(task, number).startswith(expected + ".")


def test_router_bytes(task):
    _, emitted = deliver(task.artifacts, "s2")
    assert answer(task, 6).startswith(emitted[-1].hex(" "))


@pytest.mark.parametrize("hops", sorted(set(permutations(["router", "ledger"] * 2))))
def test_four_hops(task, hops):
    topology = yaml.safe_dump({"rules": [{"when": {}, "hops": list(hops)}]})
    message, _ = deliver(task.artifacts | {"topology": topology}, "s2")
    order = "".join(hop[0].upper() for hop in hops)
    assert "{}: {destination}, {attempts}, {fee}.".format(order, **message) in answer(task, 10)
