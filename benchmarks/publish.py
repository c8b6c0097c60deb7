"""What 12 more matches cost to publish onto a large journal, in bytes and in time.

Run as `python -m benchmarks.publish [MATCHES [LINE_BYTES]]`. Bytes are counted at the target, not taken from bb.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.journals import REAL_LINE_BYTES, append_matches, write_workspace
from benchmarks.measure import run_bb


def _files(folder: Path) -> dict[Path, tuple[int, int]]:
    statuses = {path: path.stat() for path in folder.rglob("*") if path.is_file()}
    return {path: (status.st_mtime_ns, status.st_size) for path, status in statuses.items()}


def _written(before: dict[Path, tuple[int, int]], after: dict[Path, tuple[int, int]]) -> tuple[int, int, int]:
    """The files that were written, their bytes, and the bytes of all."""
    sizes = [size for path, (written, size) in after.items() if before.get(path) != (written, size)]
    return len(sizes), sum(sizes), sum(size for _, size in after.values())


def main(matches: int = 10_000, line_bytes: int = REAL_LINE_BYTES) -> None:
    """Publish to a folder and to a Git repository, add 12 matches, and publish again."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        workspace = write_workspace(folder / "work", matches, line_bytes=line_bytes)
        subprocess.run(["git", "init", "--quiet", "--bare", folder / "site.git"], check=True)
        places = {"folder": folder / "www", "git": folder / "site.git"}
        targets = {"folder": places["folder"], "git": f"git+{places['git']}#pages"}
        build = run_bb(workspace.root, "site", "build")
        print(f"{matches:,} matches of {line_bytes:,} bytes. Times are also given as multiples of a full site build.")
        for kind, target in targets.items():
            first = run_bb(workspace.root, "publish", "--to", target, "--yes")
            before = _files(places[kind])
            append_matches(workspace, 12, line_bytes=line_bytes)
            again = run_bb(workspace.root, "publish", "--to", target, "--yes")
            files, sent, whole = _written(before, _files(places[kind]))
            print(f"{kind}: 12 more write {files} files, {sent / 1e6:.2f} of {whole / 1e6:.0f} MB ({sent / whole:.2%})")
            for label, usage in (("first publish", first), ("12 more", again)):
                print(
                    f"  {label}: {usage.seconds:.1f} s ({usage.seconds / build.seconds:.2f}x),"
                    f" CPU {usage.cpu_seconds:.1f} s, {usage.megabytes:.0f} MB"
                )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
