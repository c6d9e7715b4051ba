from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.generic import RedirectView

from webapp.api import views
from webapp.api.app import api

to_docs = login_not_required(RedirectView.as_view(pattern_name="api:docs"))

app_name = "api"
urlpatterns = [
    path("", to_docs),
    path("", api.urls),
    path("docs", views.docs, name="docs"),
    path("docs/", to_docs),
    path("tokens/", views.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", views.revoke, name="revoke"),
]
