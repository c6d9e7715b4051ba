from django.urls import path

from webapp.training.views import categorizing, dashboard, evaluating, history, retraining

urlpatterns = [
    path("categorize/", categorizing.one_page, name="categorize"),
    path("categorize/table/", categorizing.whole_table, name="categorize-table"),
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("dashboard/<int:number>/", dashboard.dashboard, name="version"),
    path("dashboard/<int:number>/pages/", dashboard.cell, name="cell"),
    path("dashboard/versions/", history.versions, name="versions"),
    path("dashboard/compare/", history.compare, name="compare"),
    path("dashboard/drift/", evaluating.since_training, name="drift"),
    path("dashboard/evaluate/", evaluating.on_a_file, name="evaluate"),
    path("admin/retrain/", retraining.retrain, name="retrain"),
    path("admin/models/<int:number>/activate/", retraining.activate, name="activate"),
]
