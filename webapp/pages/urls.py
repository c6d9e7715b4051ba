from django.urls import path

from webapp.pages.views import administering, browsing, reading, reviewing

urlpatterns = [
    path("", browsing.home, name="home"),
    path("categories/<int:category_id>/", browsing.category, name="category"),
    path("pages/<int:page_id>/", reading.article, name="article"),
    path("pages/<int:page_id>/versions/<int:version_id>/", reading.earlier_version, name="earlier-version"),
    path("review/", reviewing.queue, name="review"),
    path("review/decide/", reviewing.decide, name="decide"),
    path("review/undo/", reviewing.undo, name="undo"),
    path("admin/categories/", administering.category_list, name="categories"),
    path("admin/categories/<int:category_id>/", administering.edit_category, name="edit-category"),
    path("admin/categories/<int:category_id>/merge/", administering.merge_category, name="merge-category"),
    path("admin/categories/<int:category_id>/delete/", administering.delete_category, name="delete-category"),
    path("admin/import/", administering.import_file, name="import"),
]
