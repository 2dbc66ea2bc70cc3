"""The preview's server, whose pages reload when their file changes."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

RELOAD = """<script>
setInterval(async () => {
  if (document.hidden) return;
  const now = await fetch(location.pathname, { method: "HEAD" }).catch(() => null);
  const stamp = now?.headers.get("ETag");
  if (stamp && stamp !== '%s') location.reload();
}, 400);
</script>"""
# The pages that a browser has asked about, until the preview takes note.
OPENED: set[Path] = set()


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def do_HEAD(self) -> None:
        if self.page_headers() is None:
            super().do_HEAD()

    def do_GET(self) -> None:
        if (page := self.page_headers()) is None:
            super().do_GET()
        else:
            self.wfile.write(page)

    def page_headers(self) -> bytes | None:
        """If the address is a page's, send its headers, and return it."""
        path = Path(self.translate_path(self.path))
        if path.suffix != ".html" or not path.is_file():
            return None
        OPENED.add(path)
        stamp = f'"{path.stat().st_mtime_ns}"'
        page = path.read_bytes() + (RELOAD % stamp).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(page)))
        self.send_header("ETag", stamp)
        self.end_headers()
        return page


def serve(folder: Path, port: int) -> str:
    """Serve the folder to this machine alone, and return its address."""
    handler = partial(Handler, directory=str(folder))
    server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"
