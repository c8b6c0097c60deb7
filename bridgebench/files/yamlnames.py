"""Which files of a folder are YAML."""

from pathlib import Path

YAML_SUFFIXES = (".yaml", ".yml")


def yaml_files(folder: Path) -> list[Path]:
    """A folder's YAML files in name order, less the hidden files that editors and archivers leave."""
    files = folder.iterdir() if folder.is_dir() else ()
    found = [path for path in files if path.suffix.lower() in YAML_SUFFIXES and not path.name.startswith(".")]
    return sorted(found, key=lambda path: path.name)


def named_file(folder: Path, stem: str) -> Path | None:
    """The YAML file of this name, with either suffix."""
    paths = (folder / f"{stem}{suffix}" for suffix in (*YAML_SUFFIXES, *map(str.upper, YAML_SUFFIXES)))
    return next((path for path in paths if path.is_file()), None)
