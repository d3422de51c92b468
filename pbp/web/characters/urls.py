from django.urls import path

from pbp.web.characters import making, views

urlpatterns = [
    path("", views.index, name="characters"),
    path("new/", views.choose, name="choose-character"),
    path("new/sheet/", views.make, name="make-character"),
    path("new/steps/", making.start, name="start-character"),
    path("new/steps/<slug:key>/", making.step, name="character-draft"),
    path("new/steps/<slug:key>/discard/", making.discard, name="discard-character-draft"),
    path("<int:number>/", views.sheet, name="character"),
    path("<int:number>/edit/", views.edit, name="edit-character"),
    path("<int:number>/edit/<slug:field>/", views.edit, name="change-sheet"),
    path("<int:number>/history/", views.sheet_history, name="character-history"),
    path("<int:number>/orders/", views.give_orders, name="give-orders"),
]
