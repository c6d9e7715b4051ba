"""Middleware for API routes: it limits body size, makes every error JSON, and skips middleware that is not needed."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import DisallowedHost
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import Resolver404, resolve

from classify.limits import MEGABYTE
from webapp.api.errors import error_detail, error_response

PREFIX = "/api/"
#: For every route but /categorize and /imports, whose bodies hold pages and files.
MAX_BODY_BYTES = MEGABYTE
_WEB_PAGES = (f"{PREFIX}tokens", f"{PREFIX}docs")
_MESSAGES = {
    400: "The request is malformed, or it came to an address that is not this site's MENLEI_URL",
    404: "There is no such route. /api/docs lists them",
    405: "The route does not take this method. The Allow header lists those that it takes",
    500: "Menlei has a fault. The server's log has the details",
}

type Handler = Callable[[HttpRequest], HttpResponseBase]


def api_middleware(get_response: Handler) -> Handler:
    call_view_directly = convert_exception_to_response(_call_view)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        path = request.path_info
        if not path.startswith(PREFIX) or path.startswith(_WEB_PAGES):
            return get_response(request)
        limit = _body_limit(path.removeprefix(PREFIX))
        if int(request.META.get("CONTENT_LENGTH") or 0) > limit:  # the server has checked that it is a number
            return error_response(error_detail(413, f"The body is larger than the limit of {limit // MEGABYTE} MB"))
        has_session = settings.SESSION_COOKIE_NAME in request.META.get("HTTP_COOKIE", "")
        response = get_response(request) if has_session else call_view_directly(request)
        assert isinstance(response, HttpResponseBase)
        response["Cache-Control"] = "no-store"
        if not isinstance(response, HttpResponse):  # an export, which is streamed
            return response
        status = response.status_code
        if status >= 400 and not response["Content-Type"].startswith("application/json"):
            response.content = error_response(error_detail(status, _MESSAGES.get(status, ""))).content
            response["Content-Type"] = "application/json"
        response["Content-Length"] = len(response.content)
        return response

    return middleware


def _body_limit(route: str) -> int:
    if route.startswith("imports"):
        return settings.MENLEI_UPLOAD_BYTES
    return settings.DATA_UPLOAD_MAX_MEMORY_SIZE if route.startswith("categorize") else MAX_BODY_BYTES


def _call_view(request: HttpRequest) -> HttpResponseBase:
    """For a request with no session, all that the site's middleware would usefully do is check the host."""
    try:
        request.get_host()
        match = resolve(request.path_info)
    except DisallowedHost:
        return HttpResponse(status=400)
    except Resolver404:
        return HttpResponse(status=404)
    request.resolver_match = match
    request.user = AnonymousUser()
    return match.func(request, **match.kwargs)
