from django.urls import include, path

from webapp.health import health

urlpatterns = [
    path("health", health, name="health"),
    path("api/", include("webapp.api.urls")),
    path("", include("webapp.accounts.urls")),
]

handler400 = "webapp.ui.errors.bad_request"
handler403 = "webapp.ui.errors.forbidden"
handler404 = "webapp.ui.errors.not_found"
handler500 = "webapp.ui.errors.server_error"
