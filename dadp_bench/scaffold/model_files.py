"""Copying an MJCF file with all that it includes or names."""

import os
import re
import shutil
from html import unescape
from pathlib import Path

from dadp_bench.plumbing.user_files import read_bounded

MAX_XML_BYTES = 64 * 2**20
FILE = re.compile(r"""\bfile(?:right|left|up|down|front|back)?\s*=\s*(["'])(.*?)\1""")
FOLDER = re.compile(r"""\b(?:mesh|texture|asset)dir\s*=\s*(["'])(.*?)\1""")


def copy_model(path: Path, out: Path) -> Path:
    """Returns the copy of `path`. A file that is named by an absolute path stays where it is."""
    path = _plain(path)
    files = _files_of(path)
    root = Path(os.path.commonpath([file.parent for file in files]))
    for file in files:
        target = out / file.relative_to(root)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    copied = out / path.relative_to(root)
    return copied.rename(copied.with_suffix(copied.suffix.lower()))  # MuJoCo knows no .XML.


def _plain(path: Path) -> Path:
    """Without `..`, but with links as they are, since MuJoCo finds files beside the link."""
    return Path(os.path.normpath(path.absolute()))


def _files_of(path: Path) -> set[Path]:
    """A name may be meant from the model's folder, its includer's, or a folder of assets."""
    texts: dict[Path, str] = {}
    found, unread = {path}, [path]
    while unread:
        texts |= {
            file: read_bounded(file, MAX_XML_BYTES).decode(errors="replace") for file in unread
        }
        folders = {
            "",
            *(unescape(name) for text in texts.values() for _, name in FOLDER.findall(text)),
        }
        for file, text in texts.items():
            names = [unescape(name) for _, name in FILE.findall(text)]
            places = (Path(folder, name) for folder in folders for name in names)
            relative = [place for place in places if not place.is_absolute()]
            candidates = (
                _plain(home / one) for home in (path.parent, file.parent) for one in relative
            )
            found.update(filter(Path.is_file, candidates))
        unread = [file for file in found - texts.keys() if file.suffix.lower() == ".xml"]
    return found
