"""Starts the server on this machine's own address."""

import json as json_module
import secrets
import socket
import threading
import webbrowser
from pathlib import Path

from topoi.api.arguments import PathLike, check_seed
from topoi.runtime.errors import TopoiError, require_range
from topoi.tables.read import Source


def serve(
    data: Source,
    *,
    project: PathLike | None = None,
    text: str | None = None,
    label: str | None = None,
    by: str | None = None,
    group: str | None = None,
    codebook: PathLike | None = None,
    replay: PathLike | None = None,
    port: int = 0,
    browser: bool = True,
    encoder: PathLike | None = None,
    device: str = "auto",
    seed: int | None = None,
    json: bool = False,
) -> None:
    """Serve the workbench until it is interrupted. See `topoi workbench --help`."""
    try:
        import uvicorn

        from topoi.workbench.app import make_app
        from topoi.workbench.opening import open_project
    except ModuleNotFoundError as error:
        raise TopoiError("The workbench needs an extra. Install it with: pip install fastapi uvicorn") from error
    options = {"text": text, "label": label, "by": by, "group": group, "codebook": codebook, "replay": replay}
    options |= {"encoder": encoder, "seed": None if seed is None else check_seed(seed)}  # type: ignore[dict-item]
    try:
        listener = socket.create_server(("127.0.0.1", require_range("--port", port, 0, 65535)))
    except OSError as error:
        raise TopoiError(
            f"Port {port} cannot be used ({error.strerror}). Leave --port out to take a free one."
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's body waits 40 ms
        opened = open_project(data, None if project is None else Path(project).expanduser(), options, device)
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        url, path = f"http://127.0.0.1:{port}/?token={token}", str(opened.store.path)
        message = f"The workbench is at {url}\nEach edit is saved in {path}. Press Ctrl-C to stop."
        print(json_module.dumps({"url": url, "project": path}) if json else message, flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(
            make_app(opened, token, port), log_level="warning", access_log=False, timeout_graceful_shutdown=2
        )
        # In a thread of its own, since a notebook's has an event loop already.
        thread = threading.Thread(target=(server := uvicorn.Server(config)).run, args=[[listener]], daemon=True)
        thread.start()
        try:
            while thread.is_alive():
                thread.join(0.5)
        except KeyboardInterrupt:
            server.should_exit = True
            thread.join(3)
