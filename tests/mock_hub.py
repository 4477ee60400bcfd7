"""Just enough of the Hugging Face Hub, in memory and on loopback, to upload and download."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

PAGE = 2


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repository, self.files, self.requests = None, {}, []
        self.fault = None
        """How the data file is sent: "empty", "cut" or "refused". Or "commit", which then fails."""
        self.refusals = []
        """The statuses of the next downloads."""
        self.objects, self.large_files, self.chunk_store = {}, {}, None
        """Git LFS's contents by checksum, its checksums by path, and the folder of Xet's data."""

    @property
    def commit(self):
        return hashlib.sha1(repr(sorted(self.files.items())).encode()).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def reply(self, content, status=200, **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.server.requests.append((self.command, self.path, self.headers.get("Authorization")))
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        name = re.sub(r".*/resolve/[^/]+/", "", path)
        if path == "/api/datasets":
            self.reply([{"id": hub.repository}] if hub.repository else [])
        elif "/xet-write-token/" in path:
            access = {"casUrl": f"local://{hub.chunk_store}", "accessToken": "chunks", "exp": 2**32}
            names = "X_Xet_Cas_Url", "X_Xet_Access_Token", "X_Xet_Token_Expiration"
            self.reply(access, **dict(zip(names, access.values(), strict=True)))
        elif "/tree/" in path:
            first = int(parse_qs(urlsplit(self.path).query).get("cursor", [0])[0])
            entries = [
                {
                    "type": "file",
                    "path": name,
                    "size": len(body),
                    "oid": hashlib.sha1(body).hexdigest(),
                }
                for name, body in hub.files.items()
            ]
            more = {"Link": f'<{hub.url}{path}?cursor={first + PAGE}>; rel="next"'}
            self.reply(entries[first : first + PAGE], **more if entries[first + PAGE :] else {})
        elif path.startswith("/api/datasets/"):
            self.reply({"id": hub.repository, "sha": hub.commit})
        elif hub.refusals and (status := hub.refusals.pop(0)) != 200:
            self.reply(b"", status)
        elif name not in hub.files:
            self.reply(b"", 404, X_Error_Code="EntryNotFound")
        elif hub.fault == "refused" and name.endswith(".hdf5"):
            self.reply(b"", 403)
        else:
            body = hub.files[name]
            if hub.fault in ("empty", "cut") and name.endswith(".hdf5"):
                body = body[: len(body) // 2 if hub.fault == "cut" else 0]
            headers = {"ETag": f'"{hashlib.sha1(body).hexdigest()}"', "X_Repo_Commit": hub.commit}
            if name in hub.large_files and "signed" not in self.path:
                self.reply(
                    b"",
                    302,
                    Location=f"{hub.url}{self.path}?signed",
                    X_Linked_Size=len(body),
                    **headers,
                )
            else:
                self.reply(body, **headers)

    do_HEAD = do_GET

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.objects[hashlib.sha256(body).hexdigest()] = body
        self.reply(b"")

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/api/repos/create":
            request = json.loads(body)
            hub.repository = f"{request['organization']}/{request['name']}"
            self.reply({"url": f"{hub.url}/datasets/{hub.repository}"})
        elif "/preupload/" in self.path:
            paths = [file["path"] for file in json.loads(body)["files"]]
            modes = {path: "lfs" if path.endswith(".hdf5") else "regular" for path in paths}
            self.reply(
                {
                    "files": [
                        {"path": path, "uploadMode": mode, "shouldIgnore": False}
                        for path, mode in modes.items()
                    ]
                }
            )
        elif self.path.endswith("/objects/batch"):
            upload = {"actions": {"upload": {"href": f"{hub.url}/objects"}}}
            self.reply(
                {
                    "transfer": "basic",
                    "objects": [one | upload for one in json.loads(body)["objects"]],
                }
            )
        elif "/commit/" in self.path and hub.fault == "commit":
            self.reply({"error": "down"}, 500)
        elif "/commit/" in self.path:
            for line in map(json.loads, body.splitlines()):
                value = line["value"]
                if line["key"] == "file":
                    hub.files[value["path"]] = base64.b64decode(value["content"])
                elif line["key"] == "lfsFile":
                    hub.large_files[value["path"]] = value["oid"]
                    hub.files[value["path"]] = hub.objects.get(value["oid"], b"")
            url = f"{hub.url}/datasets/{hub.repository}/commit/{hub.commit}"
            self.reply({"commitUrl": url, "commitOid": hub.commit})
        else:
            self.reply({})
