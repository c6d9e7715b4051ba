from django.urls import path

from webapp.jobs import views

urlpatterns = [
    path("await-jobs/", views.await_jobs, name="await-jobs"),
    path("admin/", views.overview, name="admin"),
    path("admin/jobs/", views.job_list, name="jobs"),
    path("admin/jobs/<int:job_id>/", views.detail, name="job"),
    path("admin/jobs/<int:job_id>/cancel/", views.cancel, name="cancel-job"),
]
