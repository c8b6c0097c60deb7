"""Run BridgeBench from a fresh clone. It needs only Python 3.11 or later, and sets up `.venv` on first use.

python3 dev.py demo    any `bb` command
python3 dev.py test    the tests; further arguments go to pytest
"""

import os
import signal
import subprocess
import sys
import venv
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the checkout with these extras, unless that was done since `pyproject.toml` last changed."""
    stamp = VENV / f"installed-{sha256((ROOT / 'pyproject.toml').read_bytes() + extras.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing into {VENV} (once)...", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}"]
    subprocess.run(pip, cwd=ROOT, check=True)
    stamp.touch()


def main(arguments: list[str]) -> int:
    """Set up, then hand over to pytest or `bb`."""
    testing = arguments[:1] == ["test"]
    try:
        install("[test]" if testing else "")
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed; the cause is above. Debian and Ubuntu need the package python3-venv.")
    module = ["pytest", "-n", "auto", *arguments[1:]] if testing else ["bridgebench", *arguments]
    with subprocess.Popen([PYTHON, "-m", *module], cwd=ROOT if testing else None) as child:
        # The terminal sends Ctrl-C to the child too, which needs time to save its work.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("BridgeBench needs Python 3.11 or later.")
    sys.exit(main(sys.argv[1:]))
