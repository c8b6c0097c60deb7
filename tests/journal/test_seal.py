"""Roots, notes and checkpoints against the published vectors."""

import json
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridgebench.errors import CheckFailed, InputError
from bridgebench.journal.canonical import canonical_json
from bridgebench.journal.checkpoint import Checkpoint, open_checkpoint, sign_checkpoint
from bridgebench.journal.merkle import Tree, leaf_hash
from bridgebench.journal.note import Signer, UnknownSigner, Verifier, open_note, sign_note

# The Certificate Transparency test set.
LEAVES = ["", "00", "10", "2021", "3031", "40414243", "5051525354555657", "606162636465666768696a6b6c6d6e6f"]
ROOTS = {
    0: "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    1: "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d",
    2: "fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125",
    3: "aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77",
    5: "4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4",
    6: "76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef",
    7: "ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c",
    8: "5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328",
}
SIGNER = Signer("example.com/arena", bytes(range(32)))
CHECKPOINT = Checkpoint("example.com/arena", 8, bytes.fromhex(ROOTS[8]))
NOTE = sign_checkpoint(CHECKPOINT, SIGNER)


def root_of(entries):
    tree = Tree()
    for entry in entries:
        tree.add(leaf_hash(entry))
    return tree.root()


@pytest.mark.parametrize("size", ROOTS)
def test_roots(size):
    assert root_of(map(bytes.fromhex, LEAVES[:size])).hex() == ROOTS[size]


@given(st.lists(st.binary(max_size=4), min_size=1, max_size=70))
def test_the_growing_tree_equals_the_recursive_definition(entries):
    def defined(part):
        if len(part) == 1:
            return sha256(b"\0" + part[0]).digest()
        split = 1 << (len(part) - 1).bit_length() - 1
        return sha256(b"\1" + defined(part[:split]) + defined(part[split:])).digest()

    assert root_of(entries) == defined(entries)


def test_the_specifications_note_opens():
    verifier = Verifier.parse("example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k")
    signature = "Uw2QOkn8srV1yJGh2VYRlL1Tnagv1YEq6TfXppzi2ONncAlTgK7Ztg1ERYNZXsYjOBH3mFXmRKuwHjG1Yu72IneyaQM="
    note = f"This is an example message.\n\n— example.com/foo {signature}\n".encode()
    assert open_note(note, verifier) == "This is an example message.\n"


def test_a_checkpoint_has_the_bytes_that_go_gives():
    assert str(SIGNER.verifier) == "example.com/arena+5d14861d+AQOhB7/zzhC+HXDdGOdLwJln5NYwm6UNXx3chmQSVTG4"
    assert NOTE.decode() == (
        "example.com/arena\n8\nXcnaeacGWamtVZy3Ad7ZoqudgjqtL0lgz+Nw7/RgQyg=\n\n— example.com/arena "
        "XRSGHbMpNmuTEa/MdU/XpTrPQqIjrtgIpdQgtI3Y9IZtapwQ0/LJticBN7RuApgRccaUMB3g4BNMvK+rzqgEe2hkSQA=\n"
    )
    assert open_checkpoint(NOTE, SIGNER.verifier) == CHECKPOINT


def test_no_bit_of_a_checkpoint_can_change():
    for position in range(len(NOTE)):
        for bit in range(8):
            changed = bytearray(NOTE)
            changed[position] ^= 1 << bit
            with pytest.raises(CheckFailed):
                open_checkpoint(bytes(changed), SIGNER.verifier)


def test_witnesses_are_passed_over_and_vouch_for_nothing():
    witness = Signer("witness", bytes(32))
    witnessed = sign_note(NOTE.decode().partition("\n\n")[0] + "\n", witness)
    assert open_checkpoint(NOTE + witnessed.splitlines(keepends=True)[-1] * 16, SIGNER.verifier) == CHECKPOINT
    with pytest.raises(UnknownSigner):
        open_checkpoint(witnessed, SIGNER.verifier)


@pytest.mark.parametrize("size", ["08", "+8", "8 ", "-1", "٨", "9" * 30])
def test_a_size_has_one_spelling(size):
    text = NOTE.decode().partition("\n\n")[0].replace("\n8\n", f"\n{size}\n") + "\n"
    with pytest.raises(CheckFailed):
        open_checkpoint(sign_note(text, SIGNER), SIGNER.verifier)


@given(st.binary(max_size=12), st.integers(0, len(NOTE)), st.integers(0, 12))
def test_a_spliced_checkpoint_is_refused_or_means_the_same(patch, start, cut):
    try:
        opened = open_checkpoint(NOTE[:start] + patch + NOTE[start + cut :], SIGNER.verifier)
    except CheckFailed:
        return
    assert opened == CHECKPOINT


def test_keys_print_and_parse_and_a_bad_one_is_never_echoed():
    assert Signer.parse(SIGNER.private_text()) == SIGNER
    with pytest.raises(InputError) as refusal:
        Signer.parse(SIGNER.private_text().replace("5d14861d", "00000000"))
    assert SIGNER.private_text()[-20:] not in refusal.value.message


@pytest.mark.parametrize(
    ("value", "text"),
    [(1.0, "1"), (-0.0, "0"), (1e-5, "0.00001"), (1e-7, "1e-7"), (1.5e21, "1.5e+21"), (1e20, "1" + "0" * 20)],
)
def test_numbers_print_as_in_javascript(value, text):
    assert canonical_json(value) == text.encode()


SCALARS = st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text()


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8))
def test_canonical_json_keeps_the_value(value):
    assert json.loads(canonical_json(value), parse_int=float) == value


def test_a_lone_surrogate_is_escaped():
    assert canonical_json({"b": "\ud83d", "a": "é"}) == '{"a":"é","b":"\\ud83d"}'.encode()
