from django.urls import path, re_path

from webapp.search import feeds, views

urlpatterns = [
    path("search/", views.search, name="search"),
    path("feed/", feeds.feed, name="feed"),
    re_path(r"^export\.(?P<format>csv|xlsx)\Z", views.export, name="export"),
]
