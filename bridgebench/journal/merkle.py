"""The Merkle tree of RFC 6962. A leaf is one stored line without its newline."""

from hashlib import sha256


def leaf_hash(entry: bytes | memoryview) -> bytes:
    """SHA-256 of a zero byte and the entry."""
    digest = sha256(b"\0")
    digest.update(entry)
    return digest.digest()


def _node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


class Tree:
    """A growing tree. It keeps only the roots of its full subtrees, largest first: one for each set bit of `size`."""

    def __init__(self, size: int = 0, peaks: list[bytes] | None = None) -> None:
        self.size = size
        self.peaks = list(peaks or [])

    def add(self, leaf: bytes) -> None:
        """Add a leaf, given by its `leaf_hash`."""
        self.size += 1
        size = self.size
        while size % 2 == 0:
            leaf = _node_hash(self.peaks.pop(), leaf)
            size //= 2
        self.peaks.append(leaf)

    def root(self) -> bytes:
        """The hash that commits to every leaf so far, and to their order."""
        if not self.peaks:
            return sha256().digest()
        root = self.peaks[-1]
        for peak in reversed(self.peaks[:-1]):
            root = _node_hash(peak, root)
        return root
