from django.urls import path

from pbp.play import views

urlpatterns = [
    path("t/<int:number>/move/<str:token>/", views.move, name="move"),
    path("t/<int:number>/move/<str:token>/preview/", views.preview, name="move-preview"),
]
