"""Serves a folder on the loopback interface, as a mirror and as a proxy in front of one.

A folder with a file `.password` wants the USER:PASSWORD in it. A folder with a file `.status`
answers every request with that status. FILE.password and FILE.status do so for one file. A conda
token in the path, /t/TOKEN, counts as the password `token:TOKEN`. A request for a whole URL is
logged as `proxied`, and served from the same folder.
"""

import base64
import functools
import http.server
import pathlib
import re
import sys
import urllib.parse

site = pathlib.Path(sys.argv[1])


class Handler(http.server.SimpleHTTPRequestHandler):
    def setting(self, name: str) -> str:
        place = site / self.path.lstrip("/")
        files = [place.with_name(place.name + name)]
        files += [folder / name for folder in place.parents if folder.is_relative_to(site)]
        return next((file.read_text().strip() for file in files if file.exists()), "")

    def credentials(self, header: str) -> str:
        return base64.b64decode(self.headers.get(header, "").removeprefix("Basic ")).decode()

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        if self.path.startswith("http:"):
            self.log_message(
                "proxied for %r: %s", self.credentials("Proxy-Authorization"), self.path
            )
            self.path = urllib.parse.urlsplit(self.path).path
        given = self.credentials("Authorization")
        if token := re.match(r"/t/([^/]+)(.*)", self.path):
            given, self.path = f"token:{token[1]}", token[2]
        status = self.setting(".status") or (
            "" if self.setting(".password") in ("", given) else "401"
        )
        if status:
            self.send_response(int(status))
            self.send_header("WWW-Authenticate", 'Basic realm="site"')
            self.send_header("Content-Length", "0")
            self.end_headers()
        return not status


with http.server.ThreadingHTTPServer(
    ("127.0.0.1", 0), functools.partial(Handler, directory=str(site))
) as server:
    print(f"serving on port {server.server_port} ", flush=True)
    server.serve_forever()
