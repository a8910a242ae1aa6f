"""Packs an installed underpin as a conda package.

Usage: conda_package.py PREFIX VERSION PROCESSOR OUTPUT_FOLDER

conda-build is not needed, because no file names its prefix and the package depends on nothing.
"""

import hashlib
import io
import json
import sys
import tarfile
import time
from pathlib import Path

SUBDIRS = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}


def path_record(name: str, content: bytes) -> dict[str, object]:
    return {
        "_path": name,
        "path_type": "hardlink",
        "sha256": hashlib.sha256(content).hexdigest(),
        "size_in_bytes": len(content),
    }


def info_files(files: dict[str, bytes], index: dict[str, object]) -> dict[str, bytes]:
    paths = [path_record(name, content) for name, content in files.items()]
    return {
        "info/index.json": json.dumps(index).encode(),
        "info/paths.json": json.dumps({"paths": paths, "paths_version": 1}).encode(),
        "info/files": "".join(f"{name}\n" for name in files).encode(),
        "info/licenses/LICENSE": files["share/doc/underpin/LICENSE"],
    }


def pack(prefix: Path, version: str, processor: str, output: Path) -> None:
    now = int(time.time())
    files = {
        str(path.relative_to(prefix)): path.read_bytes()
        for path in sorted(prefix.rglob("*"))
        if path.is_file()
    }
    # The build string keeps the file names of the two processors apart.
    build = f"{processor}_0"
    index: dict[str, object] = {
        "name": "underpin",
        "version": version,
        "build": build,
        "build_number": 0,
        "depends": [],
        "license": "Apache-2.0",
        "subdir": SUBDIRS[processor],
        "timestamp": now * 1000,
    }
    with tarfile.open(output / f"underpin-{version}-{build}.tar.bz2", "w:bz2") as archive:
        for name, content in {**info_files(files, index), **files}.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            member.mtime = now
            member.mode = 0o755 if name.startswith("bin/") else 0o644
            archive.addfile(member, io.BytesIO(content))


if __name__ == "__main__":
    pack(Path(sys.argv[1]), sys.argv[2], sys.argv[3], Path(sys.argv[4]))
