from django.urls import path

from pbp.web.maps import marking, pinning, views

urlpatterns = [
    path("t/<int:number>/map/", views.of_scene, name="scene-map"),
    path("t/<int:number>/map/pin/", pinning.pin, name="pin-map"),
    path("maps/<slug:map>/", views.page, name="map"),
    path("maps/<slug:map>/pictures/<slug:edition>/", views.picture, name="map-picture"),
    path("maps/<slug:map>/change/", pinning.change, name="change-map"),
    path("maps/<slug:map>/covers/", marking.cover, name="map-covers"),
    path("maps/<slug:map>/markers/", marking.add, name="add-marker"),
    path("maps/<slug:map>/markers/<slug:marker>/", marking.marker, name="marker"),
]
