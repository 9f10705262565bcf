"""A site's files, in memory. Each is named after its content, so a cached copy is never stale."""

import hashlib
from pathlib import PurePosixPath

from ..common.runtime.jobs import to_json


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Files(dict[str, bytes]):
    def add(self, name: str, content: bytes) -> str:
        """Returns the path that it gets. The same content is stored once."""
        path = PurePosixPath(name)
        name = str(path.with_name(f"{path.stem}-{checksum(content)[:12]}{path.suffix}"))
        self[name] = content
        return name

    def add_data(self, kind: str, data: object) -> str:
        """As a script, for assets/js/site/files.js. Some hosts state no encoding; the mark does."""
        return self.add(f"data/{kind}.js", f"maxentData({to_json(data)})".encode("utf-8-sig"))
