"""The routes, behind one guard: this machine's own address, and the token."""

import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.resources import files
from typing import Annotated, Literal

from fastapi import Body, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse

from topoi.runtime.errors import TopoiError, require_choice
from topoi.workbench import exports, tasks, views
from topoi.workbench.edits import Edit
from topoi.workbench.project import Project
from topoi.workbench.store import ConflictError
from topoi.workbench.tasks import Task

_MAX_REQUEST = 8 * 2**20
_SCRIPTS = ("parts.js", "map.js", "themes.js", "labelling.js", "explaining.js", "main.js")
_POLICY = "default-src 'none'; connect-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'"
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}


def make_app(project: Project, token: str, port: int) -> FastAPI:
    app, running = FastAPI(openapi_url=None), dict[int, Task]()
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    @app.middleware("http")
    async def guard(request: Request, then: Callable[[Request], Awaitable[Response]]) -> Response:
        """The token is in no cookie, which a browser would also send to other programs on this machine."""
        headers, own = request.headers, f"http://{request.headers.get('host')}"
        given = request.query_params.get("token") if request.url.path == "/" else headers.get("x-token")
        if (
            headers.get("host") not in hosts
            or headers.get("origin", own) != own
            or not secrets.compare_digest((given or "").encode(), token.encode())
        ):
            return PlainTextResponse(
                "Open the address that `topoi workbench` printed. It changes with each start.", 403
            )
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _MAX_REQUEST:
            return PlainTextResponse("That is too long.", 413)
        response = await then(request)
        response.headers.update(_HEADERS)
        return response

    @app.exception_handler(TopoiError)
    def refuse(_: Request, error: TopoiError) -> Response:
        return PlainTextResponse(str(error), 409 if isinstance(error, ConflictError) else 400)

    @app.exception_handler(RequestValidationError)
    def invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return PlainTextResponse(f"{str(first['loc'][-1]).capitalize()}: {first['msg']}.", 400)

    @app.get("/")
    def page() -> Response:
        nonce, assets = secrets.token_urlsafe(16), files("topoi.workbench") / "assets"
        html, style, *scripts = (
            (assets / each).read_text(encoding="utf-8") for each in ("page.html", "page.css", *_SCRIPTS)
        )
        parts = (
            f'<style nonce="{nonce}">{style}</style><script type="module" nonce="{nonce}">{"".join(scripts)}</script>'
        )
        policy = f"style-src 'nonce-{nonce}'; script-src 'nonce-{nonce}'; {_POLICY}"
        return HTMLResponse(html.replace("<!-- assets -->", parts), headers={"Content-Security-Policy": policy})

    @app.get("/overview")
    def overview() -> Response:
        return JSONResponse(views.overview(project, project.now))

    @app.post("/edit")
    def edit(edit: Annotated[Edit, Body()], base: Annotated[int, Body()]) -> Response:
        return JSONResponse(views.overview(project, project.edit(edit, base)))

    @app.get("/theme")
    def theme(key: str) -> Response:
        return JSONResponse(views.theme(project, project.now, key))

    @app.post("/search")
    def search(query: Annotated[str, Body(embed=True, min_length=1, max_length=5000)]) -> Response:
        return JSONResponse(views.search(project, project.now, query))

    @app.get("/why")
    def why(post: int) -> Response:
        return JSONResponse(views.why(project, project.now, post))

    @app.post("/teach")
    def teach(
        order: Annotated[Literal["suggested", "random"], Body()], skipped: Annotated[list[int], Body()]
    ) -> Response:
        return JSONResponse(views.teaching(project, project.now, order, skipped))

    @app.get("/sample")
    def sample() -> Response:
        return JSONResponse(views.sample(project, project.now))

    @app.get("/history")
    def history() -> Response:
        return JSONResponse(views.history(project, project.now))

    @app.get("/map")
    def layout() -> Response:
        return JSONResponse(tasks.layout(project))

    @app.get("/export")
    def export(name: str) -> Response:
        require_choice("The name", name, exports.NAMES)
        return Response(exports.export(project, project.now, name), media_type="application/octet-stream")

    @app.post("/task")
    def start(
        kind: Annotated[Literal["proposals", "split", "trial", "suspects"], Body()],
        of: Annotated[str | None, Body()] = None,
    ) -> Response:
        cancel()  # its page may be gone
        running.clear()
        task = Task(partial(getattr(tasks, kind), project, project.now, *[of or ""] * (kind in ("split", "trial"))))
        running[task.number] = task
        return JSONResponse({"task": task.number})

    @app.get("/task")
    def status(task: int) -> Response:
        return JSONResponse(
            running[task].status if task in running and not running[task].cancelled else {"error": "Cancelled."}
        )

    @app.post("/cancel")
    def cancel() -> Response:
        for each in running.values():
            each.cancelled = True
        return JSONResponse({})

    return app
