"""The mirror, downloads and publishing, on loopback only."""

import hashlib
import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
import yaml

from dadp_bench.datasets.store import dataset_folder
from mock_hub import MockHub
from support import COMMAND, FIXTURES, MINI

SAMPLE = "sample/walker2d/format1-v0"
MINARI = [sys.executable, "-c", "from minari.cli import app; app()"]


def client(command, folder, **variables):
    """Run as a user with a store and a cache of their own."""
    own = {"MINARI_DATASETS_PATH": folder / "store", "HF_HOME": folder / "hub", "COLUMNS": 200}
    variables = own | {"HF_HUB_DISABLE_XET": 1} | variables
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


@pytest.fixture(scope="module")
def mirror(mini, tmp_path_factory):
    store = tmp_path_factory.mktemp("mirror")
    shutil.copytree(dataset_folder(MINI), store / MINI)
    shutil.copytree(FIXTURES / "dataset-1", store / SAMPLE)
    for secret in (
        store / "secret.txt",
        store / "dadp/secret.txt",
        store / MINI / "data/secret.txt",
    ):
        secret.write_text("secret")
    linked = store / "dadp/walker2d/linked-v0/data"
    linked.mkdir(parents=True)
    metadata = (store / MINI / "data/metadata.json").read_text()
    (linked / "metadata.json").write_text(metadata.replace("mini-v0", "linked-v0"))
    (linked / "main_data.hdf5").symlink_to(store / "secret.txt")

    environment = os.environ | {"MINARI_DATASETS_PATH": str(store)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        [*COMMAND, "datasets", "serve", "--port", "0"], env=environment, **pipes
    ) as server:
        try:
            printed = server.stdout.readline() + server.stdout.readline() + server.stdout.readline()
            variables = dict(re.findall(r"(\w+)=(\S+)", printed))
            yield SimpleNamespace(
                variables=variables, address=variables["HF_ENDPOINT"].removeprefix("http://")
            )
        finally:
            server.send_signal(signal.SIGINT)
        logged = server.stdout.read()
    assert "hf_secret" not in logged and "Traceback" not in logged


@pytest.mark.slow
def test_the_stock_client_lists_and_downloads_from_the_mirror(mirror, tmp_path):
    assert mirror.address.startswith("127.0.0.1:")
    listing = client([*MINARI, "list", "remote"], tmp_path, **mirror.variables).stdout
    assert MINI in listing and "linked" not in listing and "sample" not in listing
    assert client([*MINARI, "download", MINI], tmp_path, **mirror.variables).returncode == 0
    assert client([*COMMAND, "datasets", "verify", MINI], tmp_path).stdout == f"{MINI}: ok\n"
    code = f"import minari; print(minari.load_dataset('{MINI}', download=True).total_steps)"
    assert (
        "100000"
        in client([sys.executable, "-c", code], tmp_path / "other", **mirror.variables).stdout
    )


def fetch(mirror, path, method="GET", **headers):
    connection = http.client.HTTPConnection(mirror.address, timeout=30)
    url = f"/datasets/dadp-bench/dadp/resolve/main/{path}"
    connection.request(method, url, headers={"Authorization": "Bearer hf_secret"} | headers)
    with connection.getresponse() as response:
        return response.status, response.read()


@pytest.mark.parametrize(
    "path",
    [
        "secret.txt",
        "../secret.txt",
        "%2e%2e/secret.txt",
        "walker2d/mini-v0/data/secret.txt",
        "walker2d/linked-v0/data/main_data.hdf5",
        f"../{SAMPLE}/data/metadata.json",
    ],
)
def test_the_mirror_serves_nothing_but_the_datasets(mirror, path):
    assert fetch(mirror, path)[0] == 404


def test_the_mirror_is_read_only_resumable_and_local(mirror):
    path = "walker2d/mini-v0/data/main_data.hdf5"
    assert fetch(mirror, path, Range="bytes=1-3") == (206, b"HDF")
    assert fetch(mirror, path, "PUT")[0] == fetch(mirror, path, "DELETE")[0] == 405
    assert fetch(mirror, path, Host="elsewhere.example")[0] == 400


@pytest.fixture
def hub(tmp_path):
    shutil.copytree(FIXTURES / "dataset-1", tmp_path / "store" / SAMPLE)
    for namespace in ("sample", "sample/walker2d"):
        (tmp_path / "store" / namespace / "namespace_metadata.json").write_text("{}")
    with MockHub() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.slow
def test_publishing_uploads_what_the_stock_client_then_downloads(hub, tmp_path):
    publish = [*COMMAND, "datasets", "publish", SAMPLE, "--org", "lab"]
    dry = client([*publish, "--dry-run"], tmp_path, HF_ENDPOINT=hub.url)
    assert "main_data.hdf5" in dry.stdout and "license: apache-2.0" in dry.stdout
    assert "HF_TOKEN" in client(publish, tmp_path, HF_ENDPOINT=hub.url).stderr
    assert not hub.requests

    published = client(publish, tmp_path, HF_ENDPOINT=hub.url, HF_TOKEN="hf_secret")
    assert published.returncode == 0, published.stderr
    assert hub.repository == "lab/sample" and "hf_secret" not in published.stdout + published.stderr
    assert {token for _, path, token in hub.requests if "/commit/" in path} == {"Bearer hf_secret"}
    card = hub.files["README.md"].decode()
    assert SAMPLE in card and "minari" in yaml.safe_load(card.split("---\n")[1])["tags"]

    reader = tmp_path / "reader"
    client([*MINARI, "download", SAMPLE], reader, HF_ENDPOINT=hub.url, MINARI_REMOTE="hf://lab")
    assert client([*COMMAND, "datasets", "verify", SAMPLE], reader).returncode == 0


@pytest.mark.slow
def test_a_failed_download_keeps_nothing_and_a_retry_works(hub, tmp_path):
    hub.repository = "lab/sample"
    for file in (FIXTURES / "dataset-1/data").iterdir():
        hub.files[f"walker2d/format1-v0/data/{file.name}"] = file.read_bytes()
    download, reader = (
        [*COMMAND, "datasets", "download", SAMPLE, "--remote", "hf://lab"],
        tmp_path / "reader",
    )
    for hub.fault in ("empty", "cut", "refused"):
        failed = client(download, reader, HF_ENDPOINT=hub.url)
        assert (
            failed.returncode == 1
            and "ry again" in failed.stderr
            and "Traceback" not in failed.stderr
        )
        assert not [*reader.rglob("*.hdf5"), *reader.rglob("metadata.json")]
    hub.fault = None
    assert client(download, reader, HF_ENDPOINT=hub.url).returncode == 0
    assert client([*COMMAND, "datasets", "verify", SAMPLE], reader).returncode == 0


PUBLISH = [*COMMAND, "datasets", "publish", "--org", "lab"]


def test_the_index_follows_from_the_repositorys_own_files(hub, tmp_path):
    stale = {"datasets": ["sample/hopper/elsewhere-v0"], "namespaces": ["sample/hopper"]}
    (tmp_path / "store/sample/namespace_metadata.json").write_text(json.dumps(stale))
    second = "sample/more/second-v0"
    shutil.copytree(FIXTURES / "dataset-1", tmp_path / "store" / second)
    access = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "hf_secret"}
    hub.fault = "commit"
    failed = client([*PUBLISH, SAMPLE], tmp_path, **access)
    assert failed.returncode == 1 and "Published" not in failed.stdout and not hub.files
    hub.fault = None
    assert client([*PUBLISH, SAMPLE], tmp_path, **access).returncode == 0
    del hub.files["namespace_metadata.json"]
    assert client([*PUBLISH, second], tmp_path, **access).returncode == 0
    index = json.loads(hub.files["namespace_metadata.json"])
    assert index == {"datasets": [second, SAMPLE], "namespaces": ["sample/more", "sample/walker2d"]}
    assert any("cursor=" in path for _, path, _ in hub.requests)


def test_the_default_upload_of_large_files_commits_the_datas_checksum(hub, tmp_path):
    pytest.importorskip("hf_xet")
    hub.chunk_store = tmp_path / "chunks"
    access = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "hf_secret", "HF_HUB_DISABLE_XET": 0}
    published = client([*PUBLISH, SAMPLE], tmp_path, **access)
    assert published.returncode == 0, published.stderr
    data = (FIXTURES / "dataset-1/data/main_data.hdf5").read_bytes()
    assert hub.large_files == {
        "walker2d/format1-v0/data/main_data.hdf5": hashlib.sha256(data).hexdigest()
    }
    assert not hub.objects and any(path.is_file() for path in hub.chunk_store.rglob("*"))
