"""A real nginx on loopback, set up as the manual says, and a visitor who comes through it."""

import io
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from http.cookiejar import CookieJar
from pathlib import Path
from urllib import request
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.browser.harness import ROOT, until
from tests.databases import free_port

_FRAME = """
daemon off;
master_process off;
pid nginx.pid;
worker_rlimit_nofile 8192;
events {{ worker_connections 4096; }}
http {{
    access_log off;
    {temporary}
    {site}
}}
"""


@cache
def _certificate():
    """Self-signed for 127.0.0.1, in one text with its key."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 -keyout -"
    return subprocess.check_output(f"{command} {names}".split(), text=True, stderr=subprocess.PIPE)


def trusting():
    """An SSL context that accepts this nginx."""
    return ssl.create_default_context(cadata=re.search("(?s)-+BEGIN CERT.*", _certificate())[0])


def _site(upstream_addresses, port, prefix):
    site = re.search(r"(?s)```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text())[1]
    servers = " ".join(f"server {urlsplit(each).netloc};" for each in upstream_addresses)
    for documented, here in {
        "server 127.0.0.1:8000;": servers,
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/prunecv/fullchain.pem": "both.pem",
        "/etc/ssl/prunecv/key.pem": "both.pem",
        "location /": f"add_header X-Upstream $upstream_addr always; location {prefix}/",
    }.items():
        assert site.count(documented) == 1, documented
        site = site.replace(documented, here)
    return site


@contextmanager
def running_nginx(upstream_addresses, prefix=""):
    """Gives its https address. Each reply's X-Upstream says which servers it tried.

    Start the servers with `--public-url https://127.0.0.1` and any prefix; the port is not checked.
    """
    port, kinds = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    text = _FRAME.format(temporary=temporary, site=_site(upstream_addresses, port, prefix))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "both.pem").write_text(_certificate())
        Path(folder, "nginx.conf").write_text(text)
        # Debian keeps it off an ordinary user's PATH.
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:

            def is_listening():
                assert nginx.poll() is None, "nginx did not start"
                with socket.socket() as probe:
                    return probe.connect_ex(("127.0.0.1", port)) == 0

            try:
                until(is_listening)
                yield f"https://127.0.0.1:{port}{prefix}"
            finally:
                nginx.terminate()


class Visitor:
    """It keeps cookies and follows redirects. A reply has `status`, `url`, `headers` and `text`."""

    def __init__(self, address):
        self.address, self.cookies, self.token = address, CookieJar(), None
        self._opener = request.build_opener(
            request.ProxyHandler({}),
            request.HTTPSHandler(context=trusting()),
            request.HTTPCookieProcessor(self.cookies),
        )

    def get(self, path, headers=None):
        return self._send(path, None, headers or {})

    def post(self, path, headers=None, **fields):
        """With the token of the last form that it saw. A field of bytes is sent as a file."""
        fields = {
            name: FileStorage(io.BytesIO(value), "data.csv") if isinstance(value, bytes) else value
            for name, value in {"csrf_token": self.token, **fields}.items()
        }
        boundary, body = encode_multipart(fields)
        kind = f'multipart/form-data; boundary="{boundary}"'
        usual = {"Content-Type": kind, "Referer": f"{self.address}/"}
        return self._send(path, body, usual | (headers or {}))

    def _send(self, path, body, headers):
        try:
            reply = self._opener.open(request.Request(urljoin(self.address, path), body, headers))
        except HTTPError as error:
            reply = error
        with reply:
            reply.text = reply.read().decode()
        if found := re.search(r'csrf_token" value="([^"]+)', reply.text):
            self.token = found[1]
        return reply
