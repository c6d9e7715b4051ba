"""The stock stack as one bare Django view, with no login, behind the server that Menlei uses.

python -m benchmarks.peers.server EXTRACTOR MODEL
"""

import json
import socket
import sys

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, JsonResponse
from django.urls import path

from benchmarks.peers import stock

extractor, model = sys.argv[1], stock.load(sys.argv[2])


def categorize(request: HttpRequest) -> JsonResponse:
    words = stock.words(*stock.extract(json.loads(request.body)["html"], extractor))
    return JsonResponse({"label": str(model.predict([words])[0])})


urlpatterns = [path("api/categorize", categorize)]
settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["127.0.0.1"], DATA_UPLOAD_MAX_MEMORY_SIZE=None)
listener = socket.create_server(("127.0.0.1", 0))
print(f"running at http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
waitress.serve(get_wsgi_application(), sockets=[listener], threads=8, _quiet=True)
