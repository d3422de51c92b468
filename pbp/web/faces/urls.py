from django.urls import path

from pbp.web.faces import views

urlpatterns = [
    path("people/", views.people, name="people"),
    path("people/<slug:face>/", views.face, name="face"),
    path("<int:number>/face/", views.set_face, name="set-face"),
]
