"""prunecv installed on its own, away from the checkout. These need pip's package index."""

import html
import json
import re
import subprocess
import sys
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, build_opener, urlopen

import pytest

from tests.browser.harness import ROOT, running_server, until


def built_wheel(folder):
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT]
    subprocess.run(build, check=True)
    return next(folder.glob("prunecv-*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_an_installed_copy_serves_everything(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    programs = tmp_path / "env" / "bin"
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    subprocess.run([*pip, "install", "-q", "--no-compile", source(tmp_path)], check=True)
    export = [programs / "prunecv", "export", "choosing-a-tree", "--format", "json"]
    assert len(json.loads(subprocess.check_output(export, cwd=tmp_path))) == 5
    with running_server(tmp_path, [programs / "prunecv"]) as address:
        waiting, seen = [address + "/", address + "/practice/audit-procedure/1"], set()
        while waiting:
            with urlopen(url := waiting.pop()) as reply:
                text = reply.read().decode(errors="ignore")
            for link in re.findall(r'(?:href=|src=|url\()"([^"#]+)"', text):
                target = urljoin(reply.url, html.unescape(link))
                kind = re.sub(r"\d+|\?.*", "", target)
                if target.startswith(address) and kind not in seen and "woff" not in url:
                    seen.add(kind)
                    waiting.append(target)
        opener = build_opener(HTTPCookieProcessor)
        study = address + "/lab/hitters/reshuffle"
        token = re.search(r'csrf_token" value="([^"]+)', opener.open(study).read().decode())[1]
        result = opener.open(study, f"csrf_token={token}&runs=5".encode()).url
        until(lambda: b"answer-card" in opener.open(result).read())
    assert any("noto-sans-math" in kind for kind in seen)
    assert any("/practice/sets/" in kind for kind in seen)
