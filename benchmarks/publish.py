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
            sent = sum(size for path, (at, size) in _files(places[kind]).items() if before.get(path) != (at, size))
            whole = sum(size for _, size in _files(places["folder"]).values())
            print(f"{kind}: 12 more write {sent / 1e6:.2f} MB, {sent / whole:.2%} of the site's {whole / 1e6:.0f} MB")
            for label, usage in (("first publish", first), ("12 more", again)):
                print(
                    f"  {label}: {usage.seconds:.1f} s ({usage.seconds / build.seconds:.2f}x),"
                    f" CPU {usage.cpu_seconds:.1f} s, {usage.megabytes:.0f} MB"
                )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
