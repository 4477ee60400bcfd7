"""A read-only mirror of the local `dadp` datasets, with the Hub routes that Minari uses."""

import hashlib
import ipaddress
import socket
from pathlib import Path

import uvicorn
from minari.storage import get_dataset_path
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from dadp_bench.core.variant import NAMESPACE
from dadp_bench.datasets.remote import index_files
from dadp_bench.datasets.store import DATA_FILE, METADATA_FILE
from dadp_bench.plumbing.errors import InputError

ORGANISATION = "dadp-bench"
REPOSITORY = f"{ORGANISATION}/{NAMESPACE}"


def _tag(*parts: object) -> str:
    """Forty hexadecimal digits, as the client expects of a commit or a blob."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:40]


class Snapshot:
    """Every servable file at this moment. Requests are looked up here, never joined onto a path."""

    def __init__(self) -> None:
        root = (get_dataset_path() / NAMESPACE).resolve()
        self.files: dict[str, Path | bytes] = {}
        self.datasets: list[str] = []
        for metadata in sorted(root.glob(f"**/{METADATA_FILE}")):
            inside = metadata.parents[1].relative_to(root).as_posix()
            name = f"{NAMESPACE}/{inside}"
            paths = {
                f"{inside}/{part}": root / inside / part for part in (METADATA_FILE, DATA_FILE)
            }
            # A link could lead out of the datasets.
            if all(path.is_file() and path.resolve() == path for path in paths.values()):
                self.files |= paths
                self.datasets.append(name)
        self.files |= index_files(self.datasets)
        self.tree = {name: self._entry(name, file) for name, file in self.files.items()}
        self.commit = _tag(self.tree)

    @staticmethod
    def _entry(name: str, file: Path | bytes) -> dict[str, object]:
        if isinstance(file, bytes):
            return {"type": "file", "path": name, "size": len(file), "oid": _tag(name, file)}
        stat = file.stat()
        oid = _tag(name, stat.st_size, stat.st_mtime_ns)
        return {"type": "file", "path": name, "size": stat.st_size, "oid": oid}


def _repositories(request: Request) -> Response:
    query = request.query_params
    ours = (
        query.get("author", ORGANISATION) == ORGANISATION and query.get("search", "") in REPOSITORY
    )
    return JSONResponse([{"id": REPOSITORY}] if ours else [])


def _revision(request: Request) -> Response:
    return JSONResponse({"id": REPOSITORY, "sha": Snapshot().commit})


def _tree(request: Request) -> Response:
    return JSONResponse(list(Snapshot().tree.values()))


def _file(request: Request) -> Response:
    snapshot, name = Snapshot(), request.path_params["path"]
    if name not in snapshot.files:
        return Response(status_code=404, headers={"X-Error-Code": "EntryNotFound"})
    headers = {"ETag": f'"{snapshot.tree[name]["oid"]}"', "X-Repo-Commit": snapshot.commit}
    file = snapshot.files[name]
    if isinstance(file, bytes):
        return Response(file, headers=headers, media_type="application/json")
    return FileResponse(file, headers=headers, media_type="application/octet-stream")


def make_app(allowed_hosts: list[str]) -> Starlette:
    routes = [
        Route("/api/datasets", _repositories),
        Route(f"/api/datasets/{REPOSITORY}", _revision),
        Route(f"/api/datasets/{REPOSITORY}/revision/{{revision}}", _revision),
        Route(f"/api/datasets/{REPOSITORY}/tree/{{revision}}", _tree),
        Route(f"/datasets/{REPOSITORY}/resolve/{{revision}}/{{path:path}}", _file),
    ]
    return Starlette(routes=routes, middleware=[Middleware(TrustedHostMiddleware, allowed_hosts)])


def serve(host: str, port: int) -> None:
    """Listen until interrupted. Nothing is logged: clients send their tokens in headers."""
    try:
        listener = socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}:{port} ({error}). Choose another --port, or an IPv4 --host."
        ) from None
    address, port = listener.getsockname()
    # On loopback, a web page must not reach the mirror through a name that it controls.
    hosts = [address, host, "localhost"] if ipaddress.ip_address(address).is_loopback else ["*"]
    datasets = Snapshot().datasets
    reachable = socket.gethostname() if address == "0.0.0.0" else address
    client = (
        f"HF_ENDPOINT=http://{reachable}:{port} MINARI_REMOTE=hf://{ORGANISATION} "
        "HF_HUB_DISABLE_IMPLICIT_TOKEN=1 minari"
    )
    print(f"Serving {', '.join(datasets) or 'no datasets yet: build one'}. Stop with Ctrl-C.")
    print(
        f"  {client} list remote",
        *(f"  {client} download {name}" for name in datasets),
        sep="\n",
        flush=True,
    )
    config = uvicorn.Config(make_app(hosts), access_log=False, log_level="critical", ws="none")
    uvicorn.Server(config).run(sockets=[listener])
