"""Middleware for the API's routes: the limit on size, and the error shape for what never reaches a view."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from classify.limits import MEGABYTE
from webapp.api.errors import failure_response, problem

PREFIX = "/api/"
#: For every body but those that carry pages.
MAX_BODY_BYTES = MEGABYTE
_WEB_PAGES = (f"{PREFIX}tokens", f"{PREFIX}docs")
_MESSAGES = {
    404: "There is no such route. /api/docs lists them",
    405: "The route does not take this method. The Allow header lists those that it takes",
    500: "Menlei has a fault. The server's log has the details",
}

Handler = Callable[[HttpRequest], HttpResponseBase]


def is_route(path: str) -> bool:
    return path.startswith(PREFIX) and not path.startswith(_WEB_PAGES)


def gate(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not is_route(path := request.path_info):
            return get_response(request)
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE if path.startswith(f"{PREFIX}categorize") else MAX_BODY_BYTES
        if int(request.META.get("CONTENT_LENGTH") or 0) > limit:  # the server has checked that it is a number
            return failure_response(problem(413, f"The body is larger than the limit of {limit // MEGABYTE} MB"))
        response = get_response(request)
        if response.status_code >= 400 and not response.get("Content-Type", "").startswith("application/json"):
            allowed = response.get("Allow")
            response = failure_response(problem(response.status_code, _MESSAGES.get(response.status_code, "")))
            if allowed:
                response["Allow"] = allowed
        response["Cache-Control"] = "no-store"
        return response

    return middleware
