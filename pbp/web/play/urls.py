from django.urls import path

from pbp.web.play import views

urlpatterns = [
    path("t/<int:number>/move/<str:token>/", views.move, name="move"),
    path("t/<int:number>/move/<str:token>/preview/", views.preview, name="move-preview"),
]
