"""Just enough of the Hugging Face Hub, in memory and on loopback, to upload and download."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repository, self.files, self.requests = None, {}, []
        self.fault = None
        """How the data file is sent: "empty", "cut" or "refused"."""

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
        elif "/tree/" in path:
            self.reply(
                [
                    {
                        "type": "file",
                        "path": name,
                        "size": len(body),
                        "oid": hashlib.sha1(body).hexdigest(),
                    }
                    for name, body in hub.files.items()
                ]
            )
        elif path.startswith("/api/datasets/"):
            self.reply({"id": hub.repository, "sha": hub.commit})
        elif name not in hub.files:
            self.reply(b"", 404, X_Error_Code="EntryNotFound")
        elif hub.fault == "refused" and name.endswith(".hdf5"):
            self.reply(b"", 403)
        else:
            body = hub.files[name]
            if hub.fault and name.endswith(".hdf5"):
                body = body[: len(body) // 2 if hub.fault == "cut" else 0]
            self.reply(body, ETag=f'"{hashlib.sha1(body).hexdigest()}"', X_Repo_Commit=hub.commit)

    do_HEAD = do_GET

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/api/repos/create":
            request = json.loads(body)
            hub.repository = f"{request['organization']}/{request['name']}"
            self.reply({"url": f"{hub.url}/datasets/{hub.repository}"})
        elif "/preupload/" in self.path:
            plain = {"uploadMode": "regular", "shouldIgnore": False}
            self.reply(
                {"files": [{"path": file["path"]} | plain for file in json.loads(body)["files"]]}
            )
        elif "/commit/" in self.path:
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    hub.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            url = f"{hub.url}/datasets/{hub.repository}/commit/{hub.commit}"
            self.reply({"commitUrl": url, "commitOid": hub.commit})
        else:
            self.reply({})
