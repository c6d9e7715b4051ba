from django.urls import include, path

from webapp.health import health

urlpatterns = [
    path("health", health, name="health"),
    path("api/", include("webapp.api.urls")),
    path("", include("webapp.accounts.urls")),
    path("", include("webapp.pages.urls")),
    path("", include("webapp.search.urls")),
    path("", include("webapp.training.urls")),
    path("", include("webapp.jobs.urls")),
    path("admin/sources/", include("webapp.sources.urls")),
]

handler400 = "webapp.ui.errors.bad_request"
handler403 = "webapp.ui.errors.forbidden"
handler404 = "webapp.ui.errors.not_found"
handler500 = "webapp.ui.errors.server_error"
